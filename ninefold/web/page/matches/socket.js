// One place in a room, which outlives its connections: it reconnects, and sends again what went unanswered.

import { t } from "../words.js";

const FIRST_PAUSE = 150; // milliseconds
const LONGEST_PAUSE = 3000;
const PATIENCE = 10_000; // for an answer, before the line counts as dead

/** @param {number | null} team */
export const seatName = (team) => (team === null ? null : `p${team + 1}`);

/** @param {string | null} word a seat, or a result such as `p1win` */
export const teamIn = (word) => (word?.startsWith("p") ? Number(word[1]) - 1 : null);

export function newToken() {
  return Array.from(crypto.getRandomValues(new Uint8Array(20)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Socket {
  /** `hear` is given null when the line drops.
   * @param {object} greeting @param {(reply: Reply | null) => void} hear @param {AbortSignal} left */
  constructor(greeting, hear, left) {
    this.greeting = { version: 1, ...greeting };
    this.hear = hear;
    /** @type {WebSocket | null} */
    this.line = null;
    /** Sent, and not yet answered. @type {{type: string, ply?: number, move?: string, code?: string} | null} */
    this.pending = null;
    this.inRoom = false;
    this.ended = false;
    this.pause = FIRST_PAUSE;
    this.timer = 0;
    left.addEventListener("abort", () => this.close());
    if (!left.aborted) this.connect();
  }

  connect() {
    const line = new WebSocket(new URL(".", location.href).href.replace(/^http/, "ws"));
    this.line = line;
    this.expectAnswer();
    line.onopen = () => line.send(JSON.stringify(this.greeting));
    line.onmessage = (event) => this.receive(JSON.parse(event.data));
    line.onclose = () => this.drop();
  }

  expectAnswer() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.drop(), PATIENCE);
  }

  hangUp() {
    clearTimeout(this.timer);
    this.inRoom = false;
    if (!this.line) return;
    this.line.onopen = this.line.onmessage = this.line.onclose = null;
    this.line.close();
    this.line = null;
  }

  close() {
    this.ended = true;
    this.hangUp();
  }

  drop() {
    this.hangUp();
    this.timer = setTimeout(() => this.connect(), this.pause * (0.5 + Math.random() / 2));
    this.pause = Math.min(2 * this.pause, LONGEST_PAUSE);
    this.hear(null);
  }

  /** @param {Reply} reply */
  receive(reply) {
    const { pending } = this;
    if (reply.type === "room") {
      clearTimeout(this.timer);
      this.inRoom = true;
      this.pause = FIRST_PAUSE;
      const done =
        pending?.ply === undefined
          ? pending?.type === "resign" && reply.over
          : reply.moves.length > pending.ply || reply.over;
      if (done) this.pending = null;
      else if (pending) this.request(pending);
    } else if (reply.type === "error" && reply.fatal) {
      if (reply.retry_after === null) this.close();
      else this.pause = Math.max(this.pause, 1000 * reply.retry_after);
    } else if (pending && reply.type === "error" && reply.request === pending.type && reply.retry_after !== null) {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.request(pending), 1000 * reply.retry_after);
    } else if (pending && answers(reply, pending)) {
      clearTimeout(this.timer);
      this.pending = null;
    }
    this.hear(reply);
  }

  /** @param {NonNullable<Socket["pending"]>} request */
  request(request) {
    this.pending = request;
    if (!this.inRoom) return;
    this.line?.send(JSON.stringify(request));
    this.expectAnswer();
  }

  /** Chat is not sent again after a drop: the server could not tell a repeat. @param {string} text */
  say(text) {
    if (!this.inRoom) throw new Error(t("Connection lost: reconnecting"));
    this.line?.send(JSON.stringify({ type: "chat", text }));
  }
}

/** @param {Reply} reply @param {{type: string, ply?: number}} request */
function answers(reply, request) {
  if (reply.type === "error") return reply.request === request.type;
  if (reply.type === "moved") return reply.ply === request.ply;
  return reply.type === (request.type === "rematch" ? "sequel" : "over");
}
