// Who plays, whose turn it is, what has just happened and how the game ended: for the eye and for the ear.

import { badge, LETTERS } from "../board/marks.js";
import { speak, toast } from "../controls.js";
import { fill, h, whenChanged } from "../dom.js";
import { sound } from "../sound.js";
import { capital, t } from "../words.js";

/** @typedef {import("../matches/match.js").Match} Match */

/** @param {Remark} remark */
const spoken = ({ team, text }) => (team === null ? text : `${LETTERS[team]} ${text}`);

/** @param {Remark} remark */
const written = ({ team, text, loud }) =>
  h("span", { class: loud && "loud" }, team === null ? capital(text) : [badge(team), ` ${text}`]);

/** @param {Ending & {offender?: number | null}} ending */
function reasonOf({ reason, offender }) {
  const team = LETTERS[offender ?? 0];
  /** @type {Record<string, string>} */
  const reasons = {
    line: t("The line is complete."),
    count: t("There is no line, so the count of blocks decides."),
    full: t("Nothing is left to play."),
    blocked: t("Every empty cell is forbidden to x."),
    crossed: t("The last square is crossed out."),
    resignation: t("{team} resigns.", { team }),
    length: t("Play was stopped here."),
    time: t("{team} ran out of time.", { team }),
  };
  return reasons[reason] ?? t("{team} forfeits.", { team });
}

/** @param {Match} match @param {Position} position @returns {{main: Remark, more: Remark[]}} */
function statusOf(match, { view, request, said, match: standing }) {
  const plain = (/** @type {string} */ text, loud = false) => ({ team: null, text, loud });
  const ending = (view.ply === match.moves.length && match.verdict) || view.over;
  const more = [...said];
  if (ending) {
    const main =
      ending.winner === null ? plain(t("the game is drawn")) : { team: ending.winner, text: t("has won"), loud: false };
    return { main, more: [plain(reasonOf(ending))] };
  }
  if (view.dead) more.push(plain(t("Nobody can win this game any more."), true));
  const held = match.waiting || (match.back === null && standing?.openingStatus);
  return { main: held ? plain(held) : { team: view.turn, text: request, loud: false }, more };
}

/** @param {Match} match */
export function statusPanel(match) {
  const seats = h("ul", { class: "seats" });
  const main = h("p", { class: "status" });
  const more = h("p", { class: "remarks" });
  const [whenSeated, whenTold] = [whenChanged(), whenChanged()];
  let heard = { ply: match.ply, over: match.over };

  /** @param {Position} position */
  function hear({ view, said }) {
    const winner = (match.verdict ?? view.over)?.winner ?? null;
    const ours = winner !== null && match.seats[winner].here && !match.seats[winner].level;
    if (match.over && !heard.over) sound(ours ? "won" : "ended");
    else if (view.ply === heard.ply + 1) sound("move", ...view.events.map((event) => event.kind));
    if (view.ply === heard.ply + 1 && view.events.some((event) => event.kind === "pressure")) {
      toast(said.findLast((remark) => remark.loud)?.text ?? "");
    }
    heard = { ply: view.ply, over: match.over };
  }

  return {
    element: h("section", { class: "top" }, seats, main, more),
    update() {
      const { position } = match;
      if (!position) return;
      const { sidesChosen } = match;
      const actor = match.over ? null : position.latest.actor;
      const turn = match.back === null || !sidesChosen ? actor : position.view.turn;
      const thinking = match.back === null && !!match.seats[turn ?? -1]?.level;
      whenSeated([match.seats, turn, thinking, sidesChosen], () => {
        const seat = (/** @type {Seat} */ { name, away, free }, /** @type {number} */ team) =>
          h(
            "li",
            {
              class: `${sidesChosen ? `team${team}` : "undecided"} ${free || away ? "absent" : ""} ${thinking && team === turn ? "thinking" : ""}`,
              "aria-current": team === turn,
            },
            sidesChosen ? badge(team) : h("b", { class: "badge" }, "?"),
            h("bdi", {}, name),
            away && h("small", {}, t("away")),
          );
        fill(seats, match.seats.map(seat));
      });
      if (!(match.fresh || match.waiting)) return;
      const status = statusOf(match, position);
      whenTold([status, position.view.ply], () => {
        fill(main, written(status.main)).classList.toggle("long", status.main.text.length > 32);
        fill(more, status.more.map(written));
        speak([...status.more, status.main].map(spoken).join(". "));
        hear(position);
        document.title = `${capital(spoken(status.main))} · ${position.title}`;
      });
    },
  };
}
