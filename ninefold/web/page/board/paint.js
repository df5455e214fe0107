// A grid's view as SVG, in layers.

import { svg, upTo } from "./dom.js";
import { grown, holds, meets } from "./layout.js";
import { markIn } from "./marks.js";

/** @typedef {import("./layout.js").Layout} Layout */

const WIDEST_RULER = 27; // cells

/** @param {Rect} rect @param {string} kind its classes @param {import("./dom.js").Props} props */
export const box = ({ x, y, w, h }, kind, props = {}) =>
  svg("rect", { class: kind, x, y, width: w, height: h, ...props });

/** @param {number} x @param {number} y @param {number} size @param {string} text */
export function label(x, y, size, text, kind = "label") {
  return svg("text", { class: kind, transform: `translate(${x} ${y})scale(${size / 16})` }, text);
}

/** Of the part of an area that is in the window. @param {GridView} view @param {Layout} layout @param {Area} area */
export function placeOf(view, layout, area) {
  const height = view.shape.depth - area.level;
  return height >= layout.tiers.length ? layout.bounds : layout.place(area.first, height);
}

/** How far a frame stands off an area. @param {Layout} layout @param {GridView} view @param {Area} area */
export function margin(layout, view, area) {
  const height = Math.min(view.shape.depth - area.level, layout.tiers.length);
  return height ? 0.4 * (layout.tiers[height]?.gap ?? 0.3) : 0;
}

/** What no move changes, and the room that it takes. @param {GridView} view @param {Layout} layout @param {boolean} labelled */
export function ground(view, layout, labelled) {
  const { side, tiers, dimensions, bounds } = layout;
  const tiles = [];
  let lines = "";
  for (const first of layout.blocks(1)) {
    const block = layout.place(first, 1);
    for (const index of upTo(layout.slices)) {
      const slice = layout.slice(tiers[0], index);
      const [x, y] = [block.x + slice.x, block.y + slice.y];
      tiles.push(box({ ...slice, x, y }, "tile"));
      for (let step = 1; step < side; step++) lines += `M${x + step} ${y}v${side}M${x} ${y + step}h${side}`;
    }
  }
  const plates = upTo(tiers.length)
    .reverse()
    .filter((height) => height > (dimensions > 2 ? 0 : 1))
    .flatMap((height) =>
      layout.blocks(height).map((first) => box(grown(layout.place(first, height), 0.3 * tiers[height].gap), "plate")),
    );
  const size = Math.max(
    0.22,
    Math.min(
      Math.max(bounds.w, bounds.h) / 34,
      dimensions > 2 ? Math.min(0.55 * tiers[tiers.length - 1].apart, 0.8) : 0.56,
    ),
  );
  const labels = !labelled ? [] : dimensions > 2 ? captions(view, layout, size) : rulers(view, layout, size);
  const room = grown(bounds, 0.2 + bounds.w / 200);
  const [left, top] = labels.length
    ? [dimensions > 2 ? 0 : 1.2 * size, (dimensions > 2 && tiers.length > 1 ? 1.7 : 1.3) * size]
    : [0, 0];
  return {
    under: [...plates, ...tiles, ...labels],
    lines: svg("path", { class: "lines", d: lines }),
    room: { x: room.x - left, y: room.y - top, w: room.w + left, h: room.h + top },
  };
}

/** @param {GridView} view @param {Layout} layout @param {number} size */
function rulers({ labels, window }, layout, size) {
  if (labels[0].length > WIDEST_RULER || labels.some((axis) => axis[axis.length - 1].length > 2)) return [];
  const [left, top] = window.first;
  const off = -0.15 - 0.65 * size;
  return [
    ...labels[0].map((text, index) => label(layout.place([left + index, top]).x + 0.5, off, size, text)),
    ...labels[1].map((text, index) => label(off, layout.place([left, top + index]).y + 0.5, size, text)),
  ];
}

/** Each of the largest slices is named by its z and t. @param {GridView} view @param {Layout} layout @param {number} size */
function captions({ labels }, layout, size) {
  const unit = layout.side ** (layout.tiers.length - 1);
  const named = (/** @type {string[]} */ axis, /** @type {number} */ step) =>
    axis[step * unit] + (unit > 1 ? `–${axis[step * unit + unit - 1]}` : "");
  return upTo(layout.slices).map((index) => {
    const { x, y, w } = layout.slice(layout.tiers[layout.tiers.length - 1], index);
    const steps = [index % layout.side, Math.floor(index / layout.side)];
    const text = labels.slice(2).map((axis, place) => `${"zt"[place]}=${named(axis, steps[place])}`);
    return label(x + w / 2, y - size * (unit > 1 ? 1.15 : 0.75), size, text.join("  "));
  });
}

/** Below the lines: the cells that may be played, and the last move. @param {GridView} view @param {Layout} layout */
export function tints(view, layout) {
  const kind = view.shape.depth > 1 ? "open allowed" : "open";
  const last = view.last?.at;
  return [
    ...view.legal.map((offer) => box(layout.place(offer.at), kind, { "data-move": offer.move })),
    last && holds(view.window, last) && box(grown(layout.place(last), -0.05), `latest team${view.last?.team}`),
  ];
}

/** @param {GridView} view @param {Layout} layout @param {boolean} fresh whether the last move is drawn as it is made */
export function pieces(view, layout, fresh) {
  const last = fresh ? view.last?.at : undefined;
  const marks = view.marks.map(({ at, team }) =>
    markIn(team, layout.place(at), String(at) === String(last) ? "fresh" : ""),
  );
  const forbidden = view.forbidden.map((at) => {
    const { x, y } = layout.place(at);
    return svg(
      "g",
      { class: "forbidden" },
      svg("circle", { cx: x + 0.5, cy: y + 0.5, r: 0.24 }),
      svg("path", { d: `M${x + 0.37} ${y + 0.5}h.26` }),
    );
  });
  const blocks = [...view.blocks].reverse().map((block) => {
    const rect = placeOf(view, layout, block);
    const kind = `decided team${block.team ?? "less"} ${last && holds(block, last) ? "fresh" : ""}`;
    return svg(
      "g",
      { class: kind },
      box(grown(rect, 0.02), "veil"),
      block.team === null ? drawn(rect) : markIn(block.team, grown(rect, 0.1), "large"),
    );
  });
  const area = view.area?.level && meets(view.area, view.window) ? view.area : null;
  const frame = area && box(grown(placeOf(view, layout, area), margin(layout, view, area)), `frame team${view.turn}`);
  return [...marks, ...forbidden, ...blocks, frame, ...winningLine(view, layout)];
}

/** An equals sign. @param {Rect} rect */
function drawn({ x, y, w, h }) {
  const transform = `translate(${x + w / 2} ${y + h / 2})scale(${Math.min(w, h)})`;
  return svg("path", { class: "mark large", d: "M-.2-.1h.4M-.2.1h.4", transform });
}

/** @param {GridView} view @param {Layout} layout */
function winningLine(view, layout) {
  const rects = view.line.filter((area) => meets(area, view.window)).map((area) => placeOf(view, layout, area));
  if (!rects.length) return [];
  const team = `team${view.over?.winner}`;
  const stroke = {
    class: `strike ${team}`,
    "stroke-width": 0.09 * Math.min(rects[0].w, rects[0].h) ** 0.7,
    pathLength: 1,
  };
  return [
    ...rects.map((rect) => box(grown(rect, -0.03), `won ${team}`)),
    svg("polyline", { ...stroke, points: middles(rects) }),
  ];
}

/** @param {Rect[]} rects */
const middles = (rects) => rects.map(({ x, y, w, h }) => `${x + w / 2},${y + h / 2}`).join(" ");

/** The cells that share a line with the chosen one. @param {GridView} view @param {Layout} layout @param {Point[][]} lines */
export function linesThrough(view, layout, lines) {
  const shown = lines.map((line) => line.filter((at) => holds(view.window, at)));
  const cells = new Map(shown.flat().map((at) => [String(at), at]));
  return [
    ...[...cells.values()].map((at) => box(grown(layout.place(at), -0.08), "shared")),
    ...shown.map((line) => svg("polyline", { class: "thread", points: middles(line.map((at) => layout.place(at))) })),
  ];
}

/** @param {GridView} view @param {Layout} layout @param {Scene<GridView>["advice"]} advice */
export function advised(view, layout, advice) {
  return advice.map(({ move, label: text }, rank) => {
    const offer = view.legal.find((legal) => legal.move === move);
    if (!offer) return null;
    const { x, y } = layout.place(offer.at);
    const tag = box({ x: x + 0.05, y: y + 0.22, w: 0.9, h: 0.56 }, "tag");
    return svg(
      "g",
      { class: rank ? "advice" : "advice best" },
      tag,
      label(x + 0.5, y + 0.5, text.length > 3 ? 0.26 : 0.32, text, ""),
    );
  });
}
