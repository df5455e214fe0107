// The list of all the games, its filters, and the link to one: #game-12.
const PAGE_ROWS = 10;
let found = games.sort((one, other) => one.number - other.number);
let firstRow = 0;

const distinct = (values) => [...new Set(values)];
const player = () => Number($("player").value || NaN);
const won = (game) => game.players[game.winner] === player();
const OUTCOMES = {
  "engine won": won,
  "engine lost": (game) => game.winner !== null && !won(game),
  ...Object.fromEntries(TEAMS.map((team, seat) => [`${team} won`, (game) => game.winner === seat])),
  drawn: (game) => texts[game.result] === "draw",
  "no result": (game) => texts[game.result] === "none",
};
const FILTERS = {
  player: (game, name) => game.players.includes(Number(name)),
  opponent: (game, name) => game.players.includes(Number(name)),
  result: (game, outcome) => OUTCOMES[outcome](game),
  reason: (game, reason) => game.reason === Number(reason),
  spec: (game, board) => game.board === Number(board),
  number: (game, number) => game.number === Number(number),
};

// A filter with no more than `needless` choices could leave nothing out, and is hidden.
function offer(id, choices, needless = 1) {
  const before = $(id).value;
  $(id).replaceChildren();
  for (const [value, text] of [["", "any"], ...choices]) add($(id), "option", { value }, text);
  if (choices.some(([value]) => String(value) === before)) $(id).value = before;
  $(id).parentElement.hidden = choices.length <= needless;
}

function offerOutcomes() {
  const applies = (outcome) => outcome.includes("engine") ? $("player").value : games.some(OUTCOMES[outcome]);
  offer("result", Object.keys(OUTCOMES).filter(applies).map((outcome) => [outcome, outcome]));
}

function showRows() {
  $("rows").replaceChildren();
  const rows = found.slice(firstRow, firstRow + PAGE_ROWS);
  for (const game of rows) {
    const row = add($("rows"), "tr", { class: game === shown?.game ? "current" : "" });
    const link = add(add(row, "td", { class: "number" }), "a", { href: `#game-${game.number}` }, game.number);
    add(row, "td", { class: "words" }, game.players.map((name) => texts[name]).join(" - "));
    add(row, "td", { class: "words" }, texts[game.ending]);
    add(row, "td", { class: "number" }, wordsOf(game).length);
    row.onclick = () => (location.hash = link.hash);
  }
  const total = found.length.toLocaleString("en");
  $("found").textContent = rows.length ? `${firstRow + 1} to ${firstRow + rows.length} of ${total}` : "No game fits.";
  $("earlier").disabled = firstRow === 0;
  $("later").disabled = firstRow + PAGE_ROWS >= found.length;
}

function filter() {
  offerOutcomes();
  const chosen = Object.entries(FILTERS).map(([id, test]) => [test, $(id).value]).filter(([, value]) => value);
  found = games.filter((game) => chosen.every(([test, value]) => test(game, value)));
  firstRow = 0;
  if (found.length && !found.includes(shown.game)) {
    showGame(found[0]);
    history.replaceState(null, "", `#game-${found[0].number}`);
  }
  showRows();
}

function followLink() {
  const game = games.find((each) => location.hash === `#game-${each.number}`);
  if (game || !shown) showGame(game ?? games[0]);
  const place = found.indexOf(shown.game);
  if (place >= 0) firstRow = place - (place % PAGE_ROWS);
  showRows();
  if (game) $("viewer").scrollIntoView({ block: "nearest" });
}

if (games.length) {
  const named = (places) => distinct(places).map((place) => [place, texts[place]]);
  const names = named(games.flatMap((game) => game.players)).sort((one, other) => one[1].localeCompare(other[1]));
  offer("player", names);
  offer("opponent", names, 2);
  offer("reason", named(games.map((game) => game.reason)));
  offer("spec", boards.map((board, place) => [place, board.spec]));
  offerOutcomes();
  $("filters").oninput = filter;
  for (const [id, by] of Object.entries({ earlier: -PAGE_ROWS, later: PAGE_ROWS })) {
    $(id).onclick = () => {
      firstRow += by;
      showRows();
    };
  }
  window.onhashchange = followLink;
  $("games").hidden = false;
  followLink();
}
