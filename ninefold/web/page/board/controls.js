// A board's buttons.

import { h, svg } from "./dom.js";

export const ICONS = {
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 017 0v3",
};

/** @param {string} path in a square of side 24 */
export const pictogram = (path) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: path }));

/** @param {Child | Child[]} label @param {() => unknown} onclick @param {import("./dom.js").Props} props */
export const button = (label, onclick, props = {}) => h("button", { type: "button", onclick, ...props }, label);

/** @param {keyof typeof ICONS} name @param {string} title @param {() => unknown} onclick @param {import("./dom.js").Props} props */
export const iconButton = (name, title, onclick, props = {}) =>
  button(pictogram(ICONS[name]), onclick, { class: "quiet", title, "aria-label": title, "data-key": name, ...props });
