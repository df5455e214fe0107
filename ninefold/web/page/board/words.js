// Texts are written in English, with blanks such as {move}, and translated by looking them up.

/** @param {Record<string, string>} words @returns {Translate} */
export const translator =
  (words) =>
  (text, blanks = {}) =>
    (words[text] ?? text).replace(/\{(\w+)\}/g, (_, name) => String(blanks[name]));
