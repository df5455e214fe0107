// The board as this page embeds it: in the page's look and language, and with the server to ask.

import { ask, catalogue } from "./api.js";
import { NinefoldBoard } from "./board/board.js";
import { attempt, speak } from "./controls.js";
import { h } from "./dom.js";
import { settings } from "./storage.js";

/** @param {View} view @param {Pick<BoardOptions, "play" | "roll" | "refused" | "look">} hands */
export function boardFor(view, { play, roll, refused, look }) {
  return NinefoldBoard(h("div", { class: "board own-look" }), view, {
    play: (move) => attempt(() => play?.(move)),
    roll: () => attempt(() => roll?.()),
    refused: (move) => attempt(() => refused?.(move)),
    look: (near) => attempt(() => look?.(near)),
    lines: (at) => ask("lines", { game: view.game, at }),
    confirm: () => settings.confirm,
    speak,
    words: catalogue.words,
  });
}

/** @param {View} view */
export const pictureOf = (view) => NinefoldBoard(h("div", { class: "still own-look" }), view, { still: true }).element;
