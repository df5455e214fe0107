// The list of all the games, its filters, and the link to one: #game-12.

import { fill, h } from "../../web/page/board/dom.js";
import { LETTERS } from "../../web/page/board/marks.js";
import { byId, data, movesOf } from "./games.js";
import { Viewer } from "./viewer.js";

const PAGE_ROWS = 10;
const { texts, boards, games } = data;
let found = games.sort((one, other) => one.number - other.number);
let firstRow = 0;
/** @type {Viewer} */
let viewer;

/** @param {ReportedGame} game */
const won = (game) => game.winner !== null && String(game.players[game.winner]) === byId("player").value;
/** @type {Record<string, (game: ReportedGame) => boolean>} */
const OUTCOMES = {
  "engine won": won,
  "engine lost": (game) => game.winner !== null && !won(game),
  ...Object.fromEntries([...LETTERS].map((team, seat) => [`${team} won`, (game) => game.winner === seat])),
  drawn: (game) => texts[game.result] === "draw",
  "no result": (game) => texts[game.result] === "none",
};
/** @type {Record<string, (game: ReportedGame, chosen: string) => boolean>} */
const FILTERS = {
  player: (game, name) => game.players.includes(Number(name)),
  opponent: (game, name) => game.players.includes(Number(name)),
  result: (game, outcome) => OUTCOMES[outcome](game),
  reason: (game, reason) => game.reason === Number(reason),
  spec: (game, board) => game.board === Number(board),
  number: (game, number) => game.number === Number(number),
};

/** A filter with no more than `needless` choices could leave nothing out, and is hidden.
 * @param {string} id @param {{value: string | number, text: string}[]} choices */
function offer(id, choices, needless = 1) {
  const before = byId(id).value;
  const options = choices.map(({ value, text }) => h("option", { value, selected: String(value) === before }, text));
  fill(byId(id), h("option", { value: "" }, "any"), options);
  byId(id).parentElement?.toggleAttribute("hidden", choices.length <= needless);
}

function offerOutcomes() {
  const choices = Object.entries(OUTCOMES)
    .filter(([outcome, test]) => (outcome.includes("engine") ? byId("player").value : games.some(test)))
    .map(([outcome]) => ({ value: outcome, text: outcome }));
  offer("result", choices);
}

/** @param {ReportedGame} game */
function row(game) {
  const href = `#game-${game.number}`;
  return h(
    "tr",
    { class: game === viewer.game && "current", onclick: () => location.assign(href) },
    h("td", { class: "number" }, h("a", { href }, String(game.number))),
    h("td", { class: "words" }, game.players.map((name) => texts[name]).join(" - ")),
    h("td", { class: "words" }, texts[game.ending]),
    h("td", { class: "number" }, String(movesOf(game).length)),
  );
}

function showRows() {
  const rows = found.slice(firstRow, firstRow + PAGE_ROWS);
  const total = found.length.toLocaleString("en");
  fill(byId("rows"), rows.map(row));
  fill(byId("found"), rows.length ? `${firstRow + 1} to ${firstRow + rows.length} of ${total}` : "No game fits.");
  byId("earlier").disabled = firstRow === 0;
  byId("later").disabled = firstRow + PAGE_ROWS >= found.length;
}

function filter() {
  offerOutcomes();
  const chosen = Object.keys(FILTERS)
    .map((id) => [id, byId(id).value])
    .filter(([, value]) => value);
  found = games.filter((game) => chosen.every(([id, value]) => FILTERS[id](game, value)));
  firstRow = 0;
  if (found.length && !found.includes(viewer.game)) {
    viewer.showGame(found[0]);
    history.replaceState(null, "", `#game-${found[0].number}`);
  }
  showRows();
}

function followLink() {
  const game = games.find((each) => location.hash === `#game-${each.number}`);
  viewer ??= new Viewer(game ?? games[0]);
  if (game && game !== viewer.game) viewer.showGame(game);
  const place = found.indexOf(viewer.game);
  if (place >= 0) firstRow = place - (place % PAGE_ROWS);
  showRows();
  if (game) byId("viewer").scrollIntoView({ block: "nearest" });
}

/** @param {number[]} places */
const named = (places) => [...new Set(places)].map((value) => ({ value, text: texts[value] }));

if (games.length) {
  const names = named(games.flatMap((game) => game.players)).sort((one, other) => one.text.localeCompare(other.text));
  const specs = boards.map(({ spec }, value) => ({ value, text: spec }));
  offer("player", names);
  offer("opponent", names, 2);
  offer("reason", named(games.map((game) => game.reason)));
  offer("spec", specs);
  offerOutcomes();
  byId("filters").oninput = filter;
  for (const [id, by] of Object.entries({ earlier: -PAGE_ROWS, later: PAGE_ROWS })) {
    byId(id).onclick = () => {
      firstRow += by;
      showRows();
    };
  }
  window.onhashchange = followLink;
  byId("games").hidden = false;
  followLink();
}
