// The boards. They know no rules: frames.py has taken from each game's view what there is to draw.
// Text from the results file only ever goes into textContent. Keep the scripts ASCII, as the page is.
"use strict";

const $ = (id) => document.getElementById(id);
const TEAMS = ["x", "o", "t", "s"];
const MARKS = [
  "M.25 .25L.75 .75M.75 .25L.25 .75",
  "M.22 .5a.28 .28 0 1 0 .56 0a.28 .28 0 1 0 -.56 0",
  "M.5 .22L.78 .75H.22Z",
  "M.25 .25H.75V.75H.25Z",
];
const FORBIDDEN = "M.3 .5a.2 .2 0 1 0 .4 0a.2 .2 0 1 0 -.4 0M.36 .64L.64 .36";
const colour = (seat) => (TEAMS[seat] ? `p${seat + 1}` : "roll");
const pointOf = (move) => move.split(",").map(Number);

function add(parent, tag, attributes, text) {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text !== undefined) element.textContent = text;
  return parent.appendChild(element);
}

const square = (kind, x, y, size = 1) =>
  add($("board"), "rect", { class: kind, x: x + 0.04, y: y + 0.04, width: size - 0.08, height: size - 0.08, rx: 0.08 });
const label = (kind, x, y, size, text) => add($("board"), "text", { class: kind, x, y, "font-size": size }, text);
const sign = (kind, d, x, y, size = 1) =>
  add($("board"), "path", { class: kind, d, transform: `translate(${x} ${y}) scale(${size})` });
const mark = (seat, x, y) => sign(`mark ${colour(seat)}`, MARKS[seat], x, y);
const labelSize = (extent) => Math.min(0.5, extent / 24);

function die(things, x, y, size) {
  for (const [, [roll, seat]] of things("die")) label(colour(seat), x, y, size, `${TEAMS[seat]} rolled ${roll}`);
}

// Each painter gets the board, `things(kind)` as pairs of key and value, and the last move. It returns its view box.
const painters = {
  // Slices stand side by side along z and below each other along t, and gaps set the blocks apart.
  grid({ shape: { side, depth, dimensions, width }, labels }, things, last) {
    const offset = (n) => {
      let gaps = 0;
      for (let span = side; span < width; span *= side) gaps += Math.floor(n / span);
      return n + 0.25 * gaps;
    };
    const breadth = offset(width - 1) + 1;
    const pitch = breadth + 1.6;
    const columns = dimensions === 2 ? 1 : dimensions === 3 && width > 3 ? Math.ceil(Math.sqrt(width)) : width;
    const place = ([x, y, z = 0, t = 0]) =>
      [offset(x) + pitch * (z % columns), offset(y) + pitch * (t + Math.floor(z / columns))];
    const slices = width ** (dimensions - 2);
    const extent = [columns, Math.ceil(slices / columns)].map((count) => pitch * (count - 1) + breadth);
    const size = labelSize(extent[0]);

    const area = things("area")[0]?.[1];
    for (let index = 0; index < width ** dimensions; index++) {
      const cell = Array.from({ length: dimensions }, (_, axis) => Math.floor(index / width ** axis) % width);
      const allowed = area && cell.every((n, axis) => area[0][axis] <= n && n <= area[1][axis]);
      const [x, y] = place(cell);
      square(allowed ? "cell allowed" : "cell", x, y);
      if (!cell[1]) label("axis", x + 0.5, y - 0.7 * size, size, labels[0][cell[0]]);
      if (!cell[0]) label("axis", x - 0.9 * size, y + 0.5, size, labels[1][cell[1]]);
      if (dimensions > 2 && !cell[0] && !cell[1]) {
        const name = cell.slice(2).map((n, axis) => `${"zt"[axis]}=${labels[2 + axis][n]}`).join(" ");
        label("slice", x + breadth / 2, y - 1.9 * size, size, name);
      }
    }
    for (const [point, seat] of things("mark")) mark(seat, ...place(point));
    for (const [point] of things("forbidden")) sign("forbidden", FORBIDDEN, ...place(point));
    const eachSlice = ([level, [x, y, z = 0, t = 0]], draw) => {
      const span = side ** (depth - level);
      for (let slice = 0; slice < span ** (dimensions - 2); slice++) {
        draw(...place([x, y, z + (slice % span), t + Math.floor(slice / span)]), offset(span - 1) + 1);
      }
    };
    for (const [block, owner] of things("block")) {
      eachSlice(block, (...where) => {
        square(`owned ${colour(owner)}`, ...where);
        if (TEAMS[owner]) sign(`owner ${colour(owner)}`, MARKS[owner], ...where);
      });
    }
    for (const [part] of things("line")) eachSlice(part, (...where) => square("winning", ...where));
    if (last) square("last", ...place(pointOf(last)));
    const [left, top] = [1.8 * size, (dimensions > 2 ? 2.7 : 1.4) * size];
    return [-left, -top, extent[0] + left + 0.1, extent[1] + top + 0.1];
  },

  triumph({ shape: { width } }, things, last) {
    for (let n = 0; n < width; n++) {
      label("axis", n + 0.5, -0.1, 0.14, n);
      label("axis", -0.1, n + 0.5, 0.14, n);
      for (let x = 0; x < width; x++) square("cell", x, n);
    }
    for (const [[x, y], [seat, value, locked, winning]] of things("piece")) {
      if (locked) square(`owned ${colour(seat)}`, x, y);
      if (winning) square("winning fine", x, y);
      label(`piece ${colour(seat)}`, x + 0.5, y + 0.5, 0.36, TEAMS[seat] + value);
    }
    if (last?.includes(",")) square("last fine", ...pointOf(last));
    die(things, width / 2, width + 0.15, 0.16);
    return [-0.2, -0.2, width + 0.2, width + 0.5];
  },

  tachon({ sides }, things) {
    const half = Math.max(...sides.flat().map((character) => character.size)) + 2;
    for (const [[seat, row], left] of things("left")) {
      const { name, size } = sides[seat][row];
      label(colour(seat), seat * half + 0.5, row + 0.5, 0.5, name);
      if (!row) label(colour(seat), seat * half + half / 2, -0.4, 0.5, TEAMS[seat]);
      for (let n = 0; n < size; n++) {
        square(n < left ? `filled ${colour(seat)}` : "cell", seat * half + 1 + n, row);
        if (n >= left) sign("mark roll", MARKS[0], seat * half + 1 + n, row);
      }
    }
    die(things, half - 0.5, sides[0].length + 0.5, 0.45);
    return [0, -0.8, 2 * half - 1, sides[0].length + 1.8];
  },
};
