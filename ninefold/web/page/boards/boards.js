// A board for each family of games. None of them knows a rule: each draws a view, and offers the moves in it.

import { h } from "../dom.js";
import { GridBoard } from "./grid.js";
import { TachonBoard } from "./tachon.js";
import { TriumphBoard } from "./triumph.js";

/** It may be shown any later view of the same game. @param {View} view @param {Hands | null} hands @returns {Board} */
export function boardFor(view, hands) {
  if (view.family === "grid") return new GridBoard(view, hands);
  return view.family === "triumph" ? new TriumphBoard(view, hands) : new TachonBoard(view, hands);
}

/** @param {View} view */
export function pictureOf(view) {
  const board = boardFor(view, null);
  board.show({ view, live: false, advice: [] });
  return h("div", { class: "still", inert: true }, board.element);
}
