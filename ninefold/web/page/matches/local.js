// A game on this device, among its people and the engine. The server's referee has its rules: this keeps the state
// that the referee gives, and sends it back with what the seats do.

import { ask } from "../api.js";
import { toast } from "../controls.js";
import { go } from "../dom.js";
import { recall, remember } from "../storage.js";
import { Match } from "./match.js";

export const PERSON = "person";

/** `given` says that somebody chose the position. @param {Moves} start @param {Lineup} lineup */
export function begin({ game, fen, moves }, lineup, given = false) {
  remember("game", { game, fen, moves, match: { lineup, given, verdict: null }, actions: [], over: false });
  go("play");
}

export class LocalMatch extends Match {
  /** @param {KeptGame} kept @param {AbortSignal} left */
  constructor(kept, left) {
    super(kept, left);
    this.kept = kept;
  }

  /** What the referee last said. */
  get standing() {
    return /** @type {Standing} */ (this.position?.match);
  }

  get request() {
    return { ...super.request, match: this.kept.match, actions: this.kept.actions };
  }

  get record() {
    return { ...super.record, opening: this.standing.opening, opener: this.standing.opener };
  }

  get sidesChosen() {
    return this.position?.match?.sidesChosen ?? true;
  }

  get live() {
    return super.live && !this.standing.choices.length;
  }

  get resigner() {
    return this.standing.resigner;
  }

  /** It is stored until the referee has answered, so that a reload does not lose it. @param {SeatAction} action */
  act(action) {
    this.keep({ actions: [...this.kept.actions, action] });
    this.rest();
    this.look(null);
  }

  /** @param {string[]} moves */
  play(moves) {
    this.act({ type: "play", moves });
  }

  roll() {
    this.act({ type: "roll" });
  }

  /** @param {number} team */
  resign(team) {
    this.back = null;
    this.act({ type: "resign", team });
  }

  /** What the referee refuses is dropped, or it would be sent again for ever. */
  async refresh() {
    try {
      await super.refresh();
    } catch (error) {
      if (error instanceof DOMException || !this.kept.actions.length) throw error;
      toast(/** @type {Error} */ (error).message);
      this.keep({ actions: [] });
      await super.refresh();
    }
  }

  settled() {
    const { moves, state, seats, leaderboardEntry } = this.standing;
    this.moves = moves;
    if (this.ply >= moves.length) this.back = null;
    this.verdict = state.verdict;
    this.seats = seats.map(({ name, who }) => ({ name, here: true, level: who === PERSON ? null : who }));
    if (leaderboardEntry && !this.kept.over) {
      const [level, counts] = leaderboardEntry;
      const board = recall("leaderboard");
      board[level] = counts.map((count, column) => count + (board[level]?.[column] ?? 0));
      remember("leaderboard", board);
    }
    this.keep({ moves, match: state, actions: [], over: this.over });
  }

  /** @param {Partial<KeptGame>} changes */
  keep(changes) {
    this.kept = { ...this.kept, ...changes };
    remember("game", this.kept);
  }

  async next() {
    const { game, lineup } = await ask("sequel", this.kept);
    begin({ game, fen: null, moves: [] }, lineup);
  }
}
