// A game that is gone through again. A move from any position starts a side line, and the game itself stays as it was.

import { go } from "../dom.js";
import { remember } from "../storage.js";
import { Match } from "./match.js";

/** @param {GameRecord} record */
export function review(record) {
  remember("review", record);
  go("review");
}

export class Review extends Match {
  /** @param {GameRecord} record @param {AbortSignal} left */
  constructor(record, left) {
    super(record, left);
    this.original = record;
    this.verdict = record.verdict;
    this.seats = record.players.map((name) => ({ name, here: true, level: null }));
    /** Those of the game's own moves. @type {Entry[]} */
    this.mainEntries = [];
  }

  /** The ply at which the side line leaves the game; null if there is none. */
  get fork() {
    const ply = this.moves.findIndex((move, index) => move !== this.original.moves[index]);
    return ply < 0 ? null : ply;
  }

  get live() {
    return this.fresh && !this.position?.view.over;
  }

  get record() {
    return this.fork === null ? this.original : super.record;
  }

  settled() {
    if (this.fork === null) this.mainEntries = this.entries;
  }

  roll() {
    const faces = this.position?.view.legal ?? [];
    this.play([faces[Math.floor(Math.random() * faces.length)].move]);
  }

  /** @param {string[]} moves */
  play([made]) {
    const { ply } = this;
    if (made === this.moves[ply]) return this.seek(ply + 1);
    if (this.original.moves[ply] === made && (this.fork ?? ply) === ply) return this.backToGame(ply + 1);
    this.back = null;
    this.verdict = null;
    this.setMoves([...this.moves.slice(0, ply), made]);
  }

  backToGame(ply = this.fork ?? this.ply) {
    this.back = ply;
    this.verdict = this.original.verdict;
    this.setMoves(this.original.moves);
  }
}
