// One game, move by move.
const { texts, changes, boards, games } = JSON.parse($("data").textContent);
const wordsOf = (game) => game.moves.split(" ").filter(Boolean);
const UNREPLAYED = "To keep this page quick to make, this game was not replayed; --all-boards replays them all.";
let shown = null;

// Each frame as pairs of key and value. A grid's game that was not replayed still has its marks, made in turn.
function framesOf(game, moves) {
  if (game.frames) return game.frames.map((frame) => frame.map((place) => changes[place]));
  const { family, shape } = boards[game.board];
  if (family !== "grid" || game.why || game.given) return null;
  const points = moves.map(pointOf);
  const isCell = (point) => point.length === shape.dimensions && point.every((n) => n >= 0 && n < shape.width);
  const frame = (point, seat) => [[["mark", ...point], seat], [["mover"], seat]];
  return points.every(isCell) ? [[], ...points.map((point, ply) => frame(point, ply % game.players.length))] : null;
}

function paint(ply) {
  const picture = new Map(shown.frames.slice(0, ply + 1).flat().map((change) => [String(change[0]), change]));
  const things = (kind) =>
    [...picture.values()].filter(([key, value]) => key[0] === kind && value !== null)
      .map(([key, value]) => [key.slice(1), value]);
  $("board").replaceChildren();
  const box = painters[shown.board.family](shown.board, things, shown.moves[ply - 1]);
  $("board").setAttribute("viewBox", box.join(" "));
}

function showPosition(wanted) {
  const { game, moves, names, movers } = shown;
  const ply = Math.max(0, Math.min(wanted, moves.length));
  $("ply").value = ply;
  if (shown.frames) paint(ply);
  [...$("moves").children].forEach((button, index) => button.classList.toggle("current", index === ply - 1));
  const x = (300 * ply) / Math.max(moves.length, 1);
  $("cursor").setAttribute("d", `M${x} 0V100`);

  const [seat, time, value] = [movers[ply - 1], game.times?.[ply - 1], game.values?.[ply - 1]];
  const facts = [ply ? `Move ${ply} of ${moves.length}: ${names[ply - 1]}` : "The start"];
  if (ply && ply <= game.opening) facts.push("from the opening");
  else if (seat != null) facts.push(`by ${texts[game.players[seat]]}`);
  if (time != null) facts.push(`${time} ms`);
  if (value != null) facts.push(`expecting ${Math.round(100 * value)}%`);
  $("status").textContent = facts.join(", ");
}

function showGame(game) {
  const [board, moves] = [boards[game.board], wordsOf(game)];
  const frames = framesOf(game, moves);
  const movers = moves.map((_, ply) => frames?.[ply + 1].find(([key]) => key[0] === "mover")[1]);
  const lettered = (move) => pointOf(move).map((n, axis) => board.labels[axis][n]).join("");
  const names = frames && board.notation === "a1" ? moves.map(lettered) : moves;
  shown = { game, board, moves, names, movers, frames };

  for (const id of ["moves", "seats", "values", "board"]) $(id).replaceChildren();
  $("heading").textContent = `Game ${game.number}, ${board.spec}: ${texts[game.ending]}`;
  $("why").textContent = board.why ?? game.why ?? (game.frames ? "" : UNREPLAYED);
  $("board").style.display = frames ? "" : "none";
  $("ply").max = moves.length;
  $("output").textContent = game.output ?? "";
  names.forEach((name, ply) => {
    add($("moves"), "button", { class: colour(movers[ply]) }, name).onclick = () => showPosition(ply + 1);
  });
  const values = game.values ?? [];
  $("graph").hidden = values.every((value) => value === null);
  add($("values"), "path", { class: "grid", d: "M0 2H300M0 50H300M0 98H300" });
  add($("values"), "path", { class: "bound", id: "cursor" });
  game.players.forEach((name, seat) => {
    add($("seats"), "span", { class: colour(seat) }, `${TEAMS[seat]} ${texts[name]}`);
    const points = values.flatMap((value, ply) =>
      value !== null && movers[ply] === seat ? [(300 * (ply + 1)) / moves.length, 98 - 96 * value] : []);
    add($("values"), "polyline", { class: `trace ${colour(seat)}`, points: points.join(" ") });
  });
  showPosition(moves.length);
}

const step = (by) => showPosition(Number($("ply").value) + by);
$("ply").oninput = () => step(0);
for (const [id, by] of Object.entries({ first: -Infinity, back: -1, forward: 1, last: Infinity })) {
  $(id).onclick = () => step(by);
}
document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && shown && !event.altKey && !event.target.closest("#filters")) {
    event.preventDefault();
    step(by);
  }
};
