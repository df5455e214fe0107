// The person's language. The server finds each text that is given to `t` in these files, and sends its translation.

import { translator } from "./board/words.js";

export let t = translator({});

/** @param {Record<string, string>} words */
export function setWords(words) {
  t = translator(words);
}

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;
