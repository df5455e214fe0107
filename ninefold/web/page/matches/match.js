// A game as the screen sees it, wherever its other players are. The server says what each list of moves comes to.

import { catalogue, insist } from "../api.js";
import { attempt } from "../controls.js";
import { calm, clamp, pause } from "../dom.js";
import { t } from "../words.js";

const PACE = { move: 350, roll: 600, afterRoll: 900 }; // milliseconds at least, so that the eye can follow the engine

/** @param {string} level */
export const engineName = (level) => t("Engine ({level})", { level: catalogue.seats[level] });

/** A subclass supplies `play`, `roll` and `resign`, and the moves of whoever is not at this page. */
export class Match {
  /** @param {Moves} start @param {AbortSignal} left aborted when the screen is left */
  constructor({ game, fen, moves }, left) {
    this.game = game;
    this.fen = fen;
    this.moves = moves;
    this.left = left;
    /** @type {Seat[]} */
    this.seats = [];
    /** Each move as it is listed. It lags behind `moves` until the server has answered. @type {Entry[]} */
    this.entries = [];
    /** @type {Position | null} */
    this.position = null;
    /** The ply that the person has stepped back to; null at the latest. @type {number | null} */
    this.back = null;
    /** @type {Point | null} */
    this.near = null;
    /** @type {Verdict | null} */
    this.verdict = null;
    /** Whether `position` is of the present moves. */
    this.fresh = false;
    /** Why the server is not answering, if it is not. */
    this.trouble = "";
    /** Whether the engine may give hints and opinions. */
    this.helped = catalogue.engines > 0;
    this.changed = () => {};
    this.asking = new AbortController();
    this.thinking = new AbortController();
    left.addEventListener("abort", () => {
      this.asking.abort();
      this.thinking.abort();
    });
  }

  get ply() {
    return this.back ?? this.moves.length;
  }

  /** The game as far as the board shows it. @returns {Moves} */
  get shown() {
    return { game: this.game, fen: this.fen, moves: this.moves.slice(0, this.ply) };
  }

  /** @returns {GameRecord} */
  get record() {
    const { game, fen, moves, verdict } = this;
    return { game, fen, moves, verdict, players: this.seats.map((seat) => seat.name) };
  }

  get over() {
    return !!this.verdict || this.position?.latest.actor === null;
  }

  /** Why play is held up, if it is. */
  get waiting() {
    return this.trouble;
  }

  /** The seat that is to act, if the game can go on. */
  get mover() {
    return this.fresh && !this.over && !this.waiting ? this.seats[this.position?.latest.actor ?? 0] : undefined;
  }

  get live() {
    return this.back === null && !!this.mover?.here && !this.mover.level;
  }

  /** Until they are, a seat's place in `seats` is not its team. */
  get sidesChosen() {
    return true;
  }

  /** The seat that would give up, if there is one at this page. @returns {number | null} */
  get resigner() {
    return null;
  }

  /** What the server is asked about. */
  get request() {
    const { game, fen, moves, near } = this;
    return { game, fen, moves, near, ply: this.back, since: this.entries.length };
  }

  /** A legal move of the seat that is to act; or the stones of the engine's answer in Swap2. @param {string[]} _moves */
  play(_moves) {}

  roll() {}

  /** @param {number} _team */
  resign(_team) {}

  /** For a subclass: the server has answered about the present moves. */
  settled() {}

  /** @param {string[]} moves */
  setMoves(moves) {
    const differing = this.moves.findIndex((move, ply) => move !== moves[ply]);
    if (differing >= 0) this.entries = this.entries.slice(0, differing);
    if (this.back !== null && this.back >= moves.length) this.back = null;
    this.moves = moves;
    this.near = null;
    this.rest();
    attempt(() => this.refresh());
  }

  /** @param {number} ply */
  seek(ply) {
    this.back = ply >= this.moves.length ? null : clamp(ply, 0, this.moves.length);
    this.look(null);
  }

  /** @param {Point | null} near */
  look(near) {
    this.near = near;
    attempt(() => this.refresh());
  }

  async refresh() {
    this.asking.abort();
    this.asking = new AbortController();
    this.left.throwIfAborted();
    this.fresh = false;
    this.changed();
    this.position = await insist("position", this.request, this.asking.signal, (why) => this.troubled(why));
    this.entries = this.entries.slice(0, this.position.since).concat(this.position.entries);
    this.fresh = true;
    this.trouble = "";
    this.settled();
    this.drive();
    this.changed();
  }

  /** @param {string} why */
  troubled(why) {
    this.trouble = why;
    this.changed();
  }

  /** Give up the engine's thought, if it has one. */
  rest() {
    this.thinking.abort();
    this.thinking = new AbortController();
    this.driven = false;
  }

  driven = false;

  /** Have the engine act, if it is its turn and it has not been asked already. */
  drive() {
    const level = this.mover?.here && this.mover.level;
    if (!level || this.driven || this.left.aborted) return;
    this.driven = true;
    const { signal } = this.thinking;
    const { game, fen, moves } = this;
    const rolling = !!this.position?.latest.chance;
    const pace = rolling ? PACE.roll : this.entries.at(-1)?.roll ? PACE.afterRoll : PACE.move;
    attempt(async () => {
      const request = { game, fen, moves, level, purpose: this.sidesChosen ? "move" : "swap2" };
      const thought = rolling ? null : insist("think", request, signal, (why) => this.troubled(why));
      const [opinion] = await Promise.all([thought, pause(calm() ? 0 : pace, signal)]);
      signal.throwIfAborted();
      if (opinion) this.play(opinion.moves);
      else this.roll();
    });
  }
}
