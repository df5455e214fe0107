// A game on this device, among its people and the engine. It is remembered after every move.

import { ask } from "../api.js";
import { go } from "../dom.js";
import { recall, remember } from "../storage.js";
import { t } from "../words.js";
import { engineName, Match } from "./match.js";

export const PERSON = "person";
const LONGEST_GAME = 10_000; // moves; two engines can keep a game of Triumph going for ever

/** @param {Omit<KeptGame, "verdict" | "over">} game */
export function begin(game) {
  remember("game", { ...game, verdict: null, over: false });
  go("play");
}

export class LocalMatch extends Match {
  /** @param {KeptGame} kept @param {AbortSignal} left */
  constructor(kept, left) {
    super(kept, left);
    this.kept = kept;
    this.verdict = kept.verdict;
    const alone = kept.seats.filter((seat) => seat === PERSON).length === 1;
    this.seats = kept.seats.map((seat, team) => {
      const name = seat !== PERSON ? engineName(seat) : alone ? t("You") : t("Player {number}", { number: team + 1 });
      return { name, here: true, level: seat === PERSON ? null : seat };
    });
    /** The level that the leaderboard counts this game under, if it does. */
    this.level = kept.ranked && alone ? kept.seats.find((seat) => seat !== PERSON) : undefined;
  }

  get undoable() {
    return this.fresh && !this.verdict ? (this.position?.latest.undoable ?? 0) : 0;
  }

  get winner() {
    return (this.verdict ?? this.position?.latest)?.winner ?? null;
  }

  /** @param {string[]} moves */
  setMoves(moves) {
    remember("game", { ...this.kept, moves });
    super.setMoves(moves);
  }

  /** As in a room, several teams that are left share a draw. @param {number} team */
  resign(team) {
    this.verdict = { winner: this.seats.length === 2 ? 1 - team : null, reason: "resignation", offender: team };
    this.rest();
    this.seek(this.moves.length);
  }

  settled() {
    if (!this.over && this.moves.length >= LONGEST_GAME)
      this.verdict = { winner: null, reason: "length", offender: null };
    if (this.over && !this.kept.over && this.level) {
      const board = recall("leaderboard");
      const outcome = this.winner === null ? 2 : this.seats[this.winner].level ? 1 : 0;
      board[this.level] ??= [0, 0, 0];
      board[this.level][outcome]++;
      remember("leaderboard", board);
    }
    this.kept = { ...this.kept, moves: this.moves, verdict: this.verdict, over: this.over };
    remember("game", this.kept);
  }

  /** A series has its own rule for who starts, and at which level. Otherwise the seats move round by one. */
  async next() {
    const { asked, seats, series, ranked } = this.kept;
    const after = series
      ? await ask("sequel", { game: asked, seats, winner: this.winner })
      : [...seats.slice(1), seats[0]];
    const { view } = await ask("position", { game: asked });
    begin({ asked, game: view.game, fen: null, moves: [], seats: after, series, ranked });
  }
}
