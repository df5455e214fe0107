// Each team has a shape and a letter, so that none is told by its colour alone.

import { svg } from "./dom.js";

export const LETTERS = "xots";

/** In a square of side 1 around the origin. */
const SHAPES = [
  "M-.26-.26L.26.26M.26-.26L-.26.26",
  "M0-.29a.29.29 0 100 .58a.29.29 0 100-.58z",
  "M0-.28L.3.25H-.3z",
  "M-.25-.25h.5v.5h-.5z",
];

/** For a drawing. @param {number} team @param {Rect} rect @param {string} more classes */
export function markIn(team, { x, y, w, h }, more = "") {
  const transform = `translate(${x + w / 2} ${y + h / 2})scale(${Math.min(w, h)})`;
  return svg("path", { class: `mark team${team} ${more}`, d: SHAPES[team], transform, pathLength: 1 });
}

/** For a line of text. @param {number} team */
export function badge(team) {
  const props = { class: "badge", viewBox: ".08 .08 .84 .84", role: "img", "aria-label": LETTERS[team] };
  return svg("svg", props, markIn(team, { x: 0, y: 0, w: 1, h: 1 }));
}
