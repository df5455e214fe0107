// The person's language. The server finds each text that is given to `t` in these files, and sends its translation.

/** @type {Record<string, string>} */
let translations = {};

/** @param {Record<string, string>} words */
export function setWords(words) {
  translations = words;
}

/** @param {string} text @param {Record<string, string | number>} blanks */
export function t(text, blanks = {}) {
  return (translations[text] ?? text).replace(/\{(\w+)\}/g, (_, name) => String(blanks[name]));
}

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;
