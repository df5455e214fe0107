// One game, move by move.

import { NinefoldBoard } from "../../web/page/board/board.js";
import { nameOf } from "../../web/page/board/cells.js";
import { clamp, fill, h, svg } from "../../web/page/board/dom.js";
import { LETTERS } from "../../web/page/board/marks.js";
import { byId, data, isDrawn, movesOf, pointOf, replayed } from "./games.js";

const UNREPLAYED = "To keep this page quick to make, this game was not replayed; --all-boards replays them all.";
const { texts, boards } = data;

/** @param {number | null | undefined} seat */
const colour = (seat) => (typeof seat === "number" ? `team${seat}` : "roll");

export class Viewer {
  /** @param {ReportedGame} game */
  constructor(game) {
    this.game = game;
    /** @type {string[]} */
    this.names = [];
    /** @type {(number | null)[]} */
    this.movers = [];
    /** @type {ReturnType<typeof NinefoldBoard> | null} */
    this.board = null;
    this.cursor = svg("path", { class: "bound" });
    byId("ply").oninput = () => this.step(0);
    for (const [id, by] of Object.entries({ first: -Infinity, back: -1, forward: 1, last: Infinity })) {
      byId(id).onclick = () => this.step(by);
    }
    document.onkeydown = (event) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!by || event.altKey || byId("filters").contains(document.activeElement)) return;
      event.preventDefault();
      this.step(by);
    };
    this.showGame(game);
  }

  /** @param {number} by */
  step(by) {
    this.showPosition(Number(byId("ply").value) + by);
  }

  /** @param {ReportedGame} game */
  showGame(game) {
    const [{ spec, view, why }, moves, drawn] = [boards[game.board], movesOf(game), isDrawn(game)];
    this.game = game;
    this.movers = drawn ? replayed(game, moves.length).movers : [];
    this.names = drawn && view?.family === "grid" ? moves.map((move) => nameOf(view, pointOf(move))) : moves;

    fill(byId("heading"), `Game ${game.number}, ${spec}: ${texts[game.ending]}`);
    fill(byId("why"), why ?? game.why ?? (!game.frames && UNREPLAYED));
    fill(byId("output"), game.output);
    byId("board").hidden = !drawn;
    byId("ply").max = String(moves.length);
    fill(
      byId("moves"),
      this.names.map((name, ply) =>
        h("button", { class: colour(this.movers[ply]), onclick: () => this.showPosition(ply + 1) }, name),
      ),
    );
    fill(
      byId("seats"),
      game.players.map((name, seat) => h("span", { class: colour(seat) }, `${LETTERS[seat]} ${texts[name]}`)),
    );
    this.plotValues();
    this.showPosition(moves.length);
  }

  plotValues() {
    const { players, values = [] } = this.game;
    const traces = players.map((_, seat) => {
      const points = values.flatMap((value, ply) =>
        value !== null && this.movers[ply] === seat ? [(300 * (ply + 1)) / this.names.length, 98 - 96 * value] : [],
      );
      return svg("polyline", { class: `trace ${colour(seat)}`, points: points.join(" ") });
    });
    byId("graph").hidden = values.every((value) => value === null);
    fill(byId("values"), svg("path", { class: "grid", d: "M0 2H300M0 50H300M0 98H300" }), this.cursor, traces);
  }

  /** @param {number} wanted */
  showPosition(wanted) {
    const { game, names } = this;
    const ply = clamp(wanted, 0, names.length);
    byId("ply").value = String(ply);
    if (!byId("board").hidden) {
      const { view } = replayed(game, ply);
      if (this.board) this.board.show(view);
      else this.board = NinefoldBoard(byId("board"), view);
    }
    for (const [index, button] of [...byId("moves").children].entries()) {
      button.classList.toggle("current", index === ply - 1);
    }
    this.cursor.setAttribute("d", `M${(300 * ply) / Math.max(names.length, 1)} 0V100`);

    const [seat, time, value] = [this.movers[ply - 1], game.times?.[ply - 1], game.values?.[ply - 1]];
    const facts = [ply ? `Move ${ply} of ${names.length}: ${names[ply - 1]}` : "The start"];
    if (ply && ply <= (game.opening ?? 0)) facts.push("from the opening");
    else if (typeof seat === "number") facts.push(`by ${texts[game.players[seat]]}`);
    if (typeof time === "number") facts.push(`${time} ms`);
    if (typeof value === "number") facts.push(`expecting ${Math.round(100 * value)}%`);
    fill(byId("status"), facts.join(", "));
  }
}
