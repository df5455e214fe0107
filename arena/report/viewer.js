// The game viewer. It knows no rules: viewer.py has replayed each game and says what to draw.
// Text from the results file only ever goes into textContent. Keep this file ASCII, as the page is.
"use strict";

const games = JSON.parse(document.getElementById("games").textContent);
const $ = (id) => document.getElementById(id);
const TEAMS = ["x", "o", "t", "s"];
const MARKS = [
  "M.25 .25L.75 .75M.75 .25L.25 .75",
  "M.22 .5a.28 .28 0 1 0 .56 0a.28 .28 0 1 0 -.56 0",
  "M.5 .22L.78 .75H.22Z",
  "M.25 .25H.75V.75H.25Z",
];
const colour = (seat) => (seat === null ? "roll" : `p${seat + 1}`);

function add(parent, tag, attributes, text) {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text !== undefined) element.textContent = text;
  return parent.appendChild(element);
}

const square = (kind, x, y, size = 1) =>
  add($("board"), "rect", { class: kind, x: x + 0.04, y: y + 0.04, width: size - 0.08, height: size - 0.08, rx: 0.08 });
const label = (kind, x, y, size, text) => add($("board"), "text", { class: kind, x, y, "font-size": size }, text);
const mark = (seat, x, y, size = 1) =>
  add($("board"), "path", {
    class: `mark ${colour(seat)}`, d: MARKS[seat], "stroke-width": 0.11, transform: `translate(${x} ${y}) scale(${size})`,
  });

// Each painter draws the position after `ply` moves, and returns its width and height.
const painters = {
  // Slices stand side by side along z and below each other along t, and gaps set the blocks apart.
  grid({ board, moves, movers }, ply) {
    const { side, depth, dimensions } = board;
    const width = side ** depth;
    const offset = (n) => {
      let gaps = 0;
      for (let span = side; span < width; span *= side) gaps += Math.floor(n / span);
      return n + 0.25 * gaps;
    };
    const pitch = offset(width - 1) + 2;
    const columns = dimensions === 3 ? (width > 3 ? Math.ceil(Math.sqrt(width)) : width) : width;
    const place = ([x, y, z = 0, t = 0]) =>
      [offset(x) + pitch * (z % columns), offset(y) + pitch * (t + Math.floor(z / columns))];
    const parse = (move) => move.split(",").map(Number);
    const area = board.areas[ply]?.map(parse);
    const extent = [0, 0];
    for (let index = 0; index < width ** dimensions; index++) {
      const cell = Array.from({ length: dimensions }, (_, axis) => Math.floor(index / width ** axis) % width);
      const allowed = depth > 1 && area && cell.every((n, axis) => area[0][axis] <= n && n <= area[1][axis]);
      square(allowed ? "cell allowed" : "cell", ...place(cell));
      place(cell).forEach((n, axis) => (extent[axis] = Math.max(extent[axis], n + 1)));
    }
    for (const [move, seat] of board.marks) mark(seat, ...place(parse(move)));
    moves.slice(0, ply).forEach((move, index) => mark(movers[index], ...place(parse(move))));
    for (const [since, level, first, owner] of board.blocks) {
      if (since > ply) continue;
      const [x, y, z = 0, t = 0] = parse(first);
      const span = side ** (depth - level);
      for (let slice = 0; slice < span ** (dimensions - 2); slice++) {
        const corner = place([x, y, z + (slice % span), t + Math.floor(slice / span)]);
        square(`owned ${colour(owner)}`, ...corner, offset(span - 1) + 1);
        if (owner !== null) mark(owner, ...corner, offset(span - 1) + 1).setAttribute("opacity", 0.45);
      }
    }
    if (ply) square("last", ...place(parse(moves[ply - 1])));
    return extent;
  },

  triumph({ board, moves }, ply) {
    board.positions[ply].split(" ")[0].split(/[,/]/).forEach((piece, index) => {
      const [x, y] = [index % 3, Math.floor(index / 3)];
      const seat = TEAMS.indexOf(piece[0]);
      square(piece.endsWith("12") ? `owned ${colour(seat)}` : "cell", x, y);
      if (seat >= 0) label(colour(seat), x + 0.5, y + 0.5, 0.36, piece);
      if (moves[ply - 1] === `${x},${y}`) square("last", x, y).style.strokeWidth = 0.025;
    });
    return [3, 3];
  },

  tachon({ board }, ply) {
    const [sizes, sides] = [board.start, board.positions[ply]].map((position) =>
      position.split(" ")[0].split("/").map((side) => side.split(",").map(Number)));
    const half = Math.max(...sizes.flat()) + 2;
    sides.forEach((side, seat) => side.forEach((left, row) => {
      label(colour(seat), seat * half + 0.5, row + 0.5, 0.6, "abcdefghij"[row]);
      for (let n = 0; n < sizes[seat][row]; n++) {
        square(n < left ? `filled ${colour(seat)}` : "cell", seat * half + 1 + n, row);
        if (n >= left) mark(0, seat * half + 1 + n, row).setAttribute("class", "mark roll");
      }
    }));
    return [2 * half - 1, sides[0].length];
  },

  none({ board }) {
    label("roll", 15, 2, 1, board.why);
    return [30, 4];
  },
};

function showPosition(wanted) {
  const game = games[$("game").selectedIndex];
  const ply = Math.max(0, Math.min(wanted, game.moves.length));
  $("ply").value = ply;
  $("board").replaceChildren();
  const [width, height] = painters[game.board.kind](game, ply);
  $("board").setAttribute("viewBox", `0 0 ${width} ${height}`);
  [...$("moves").children].forEach((button, index) => button.classList.toggle("current", index === ply - 1));
  const x = (300 * ply) / Math.max(game.moves.length, 1);
  $("cursor").setAttribute("d", `M${x} 0V100`);

  const [seat, time, value] = [game.movers[ply - 1], game.times[ply - 1], game.values[ply - 1]];
  const facts = [ply ? `Move ${ply} of ${game.moves.length}: ${game.moves[ply - 1]}` : "The start"];
  if (ply && ply <= game.opening) facts.push("from the opening");
  else if (seat != null) facts.push(`by ${game.players[seat]}`);
  if (time != null) facts.push(`${time} ms`);
  if (value != null) facts.push(`value ${value}`);
  $("status").textContent = facts.join(", ");
}

function showGame() {
  const game = games[$("game").selectedIndex];
  for (const id of ["moves", "seats", "values"]) $(id).replaceChildren();
  $("ply").max = game.moves.length;
  $("output").textContent = game.output.length ? `Last output:\n${game.output.join("\n")}` : "";
  game.moves.forEach((move, index) => {
    add($("moves"), "button", { class: colour(game.movers[index]) }, move).onclick = () => showPosition(index + 1);
  });
  add($("values"), "path", { class: "grid", d: "M0 2H300M0 50H300M0 98H300" });
  add($("values"), "path", { class: "bound", id: "cursor" });
  game.players.forEach((name, seat) => {
    add($("seats"), "span", { class: colour(seat) }, `${TEAMS[seat]} ${name}`);
    const points = game.values.flatMap((value, index) =>
      value !== null && game.movers[index] === seat ? [(300 * (index + 1)) / game.moves.length, 98 - 96 * value] : []);
    add($("values"), "polyline", { class: `trace ${colour(seat)}`, points: points.join(" ") });
  });
  add($("seats"), "div", { class: "note" }, `${game.spec}. Each line is an engine's own expected score, from 0 to 1.`);
  showPosition(game.moves.length);
}

if (games.length) {
  const step = (by) => showPosition(Number($("ply").value) + by);
  for (const game of games) add($("game"), "option", {}, game.title);
  $("game").onchange = showGame;
  $("ply").oninput = () => step(0);
  for (const [id, by] of Object.entries({ first: -Infinity, back: -1, forward: 1, last: Infinity })) {
    $(id).onclick = () => step(by);
  }
  document.onkeydown = (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && !event.altKey) {
      event.preventDefault();
      step(by);
    }
  };
  $("viewer").hidden = false;
  showGame();
}
