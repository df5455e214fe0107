// Making elements. Text only ever becomes a text node, so nothing that a person wrote is read as markup.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Props */

/**
 * `onclick` and its like are listeners, and `--name` is a style's variable.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element @param {Props} props
 */
export function set(element, props) {
  for (const [name, value] of Object.entries(props)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (name.startsWith("aria-") && typeof value === "boolean") element.setAttribute(name, String(value));
    else if (value === false || value === null || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/** @template {ParentNode} E @param {E} element @param {(Child | Child[])[]} children */
export function fill(element, ...children) {
  const all = document.createDocumentFragment();
  for (const child of children.flat()) if (child) all.append(child);
  element.replaceChildren(all);
  return element;
}

/** Like `fill`, but the keyboard's focus stays on the control that has the same `data-key`.
 * @param {Element} element @param {(Child | Child[])[]} children */
export function refill(element, ...children) {
  const { activeElement = null } = /** @type {Partial<DocumentOrShadowRoot>} */ (element.getRootNode());
  const key = element.contains(activeElement) && activeElement?.getAttribute("data-key");
  fill(element, ...children);
  const again = key && element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/** @template {keyof HTMLElementTagNameMap} K @param {K} tag @param {Props} props @param {(Child | Child[])[]} children */
export function h(tag, props = {}, ...children) {
  return fill(set(document.createElement(tag), props), ...children);
}

/** @template {keyof SVGElementTagNameMap} K @param {K} tag @param {Props} props @param {(Child | Child[])[]} children */
export function svg(tag, props = {}, ...children) {
  return fill(set(document.createElementNS("http://www.w3.org/2000/svg", tag), props), ...children);
}

/** A function that draws only when what it is given has changed, so that a button is not replaced under a finger. */
export function whenChanged() {
  let before = "";
  return (/** @type {unknown} */ state, /** @type {() => void} */ draw) => {
    const now = JSON.stringify(state);
    if (now !== before) draw();
    before = now;
  };
}

export const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** @param {number} count */
export const upTo = (count) => Array.from({ length: count }, (_, index) => index);
