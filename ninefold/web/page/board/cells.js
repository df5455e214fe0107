// A grid's cells in words, for the line under the board and for a screen reader.

import { holds } from "./layout.js";
import { LETTERS } from "./marks.js";

/** @param {GridView} view @param {Point} point */
export function nameOf(view, point) {
  if (view.notation !== "a1") return String(point);
  return point.map((at, axis) => view.labels[axis][at - view.window.first[axis]]).join("");
}

/** @param {GridView} view @param {Point} point */
export const offerAt = (view, point) => view.legal.find((offer) => offer.move === String(point));

/** What a cell holds, or what a move there would do. @param {GridView} view @param {Point} point @param {Translate} t */
export function describe(view, point, t) {
  const move = nameOf(view, point);
  const offer = offerAt(view, point);
  if (offer?.sends) {
    const team = LETTERS[((view.turn ?? 0) + 1) % view.teams];
    const area = `${nameOf(view, offer.sends.first)}–${nameOf(view, offer.sends.last)}`;
    return offer.sends.level
      ? t("{move} sends {team} to {area}", { move, team, area })
      : t("{move} lets {team} play anywhere", { move, team });
  }
  const mark = view.marks.find(({ at }) => String(at) === String(point));
  const block = view.blocks.find((decided) => holds(decided, point));
  const forbidden = view.forbidden.some((at) => String(at) === String(point));
  const facts = [mark ? LETTERS[mark.team] : forbidden ? t("forbidden to x") : t("empty")];
  if (block)
    facts.push(block.team === null ? t("in a drawn block") : t("in a block of {team}", { team: LETTERS[block.team] }));
  else if (!mark && view.area && !holds(view.area, point)) facts.push(t("outside the allowed area"));
  return `${move}: ${facts.join(", ")}`;
}

/** The whole window, team by team. @param {GridView} view @param {Translate} t */
export function inWords(view, t) {
  return [...LETTERS.slice(0, view.teams)].map((letter, team) => {
    const cells = view.marks.filter((mark) => mark.team === team).map((mark) => nameOf(view, mark.at));
    const blocks = view.blocks.filter((block) => block.team === team).map((block) => `${block.first}–${block.last}`);
    return `${letter}: ${[...blocks, ...cells].join("; ") || t("empty")}.`;
  });
}
