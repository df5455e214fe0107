// A game in a room. The page has a connection for each seat that it holds, a person's or the engine's.

import { toast } from "../controls.js";
import { sound } from "../sound.js";
import { recall, remember } from "../storage.js";
import { t } from "../words.js";
import { Match } from "./match.js";
import { newToken, Socket, seatName, teamIn } from "./socket.js";

const KEPT_ROOMS = 50;
const KEPT_CHAT = 200;

/** Tokens stay in this browser, and are never put in a link. @param {string} code @param {Partial<Stored["rooms"][string]>} changes */
export function keepRoom(code, changes) {
  const rooms = recall("rooms");
  rooms[code] = { ...(rooms[code] ?? { holdings: [], title: "", over: false }), ...changes, time: Date.now() };
  remember(
    "rooms",
    Object.fromEntries(
      Object.entries(rooms)
        .sort(([, a], [, b]) => b.time - a.time)
        .slice(0, KEPT_ROOMS),
    ),
  );
}

/** Gives the new room's code. The first holding has its seat by then, and the others take theirs on entering.
 * @param {string} game @param {Holding[]} holdings @param {AbortSignal} left @returns {Promise<string>} */
export function createRoom(game, holdings, left) {
  const { name, token, seat } = holdings[0];
  return new Promise((resolve, reject) => {
    const hear = (/** @type {Reply | null} */ reply) => {
      socket.close();
      if (reply?.type !== "room")
        return reject(new Error(reply?.type === "error" ? reply.message : t("The server cannot be reached.")));
      keepRoom(reply.code, { holdings });
      resolve(reply.code);
    };
    const socket = new Socket({ type: "create", game, name, token, seat: seatName(seat) }, hear, left);
  });
}

export class OnlineMatch extends Match {
  /** With no holdings, it watches. @param {string} code @param {Holding[]} holdings @param {string} name @param {AbortSignal} left */
  constructor(code, holdings, name, left) {
    super({ game: "", fen: null, moves: [] }, left);
    this.helped = false;
    this.code = code;
    this.holdings = holdings;
    /** @type {Presence} */
    this.presence = { players: [], watchers: 0 };
    /** @type {Said[]} */
    this.chat = [];
    /** The room of the rematch, and who asked for it. @type {{code: string, team: number | null} | null} */
    this.sequel = null;
    /** The seats for the rematch, once it has been asked for here. @type {Holding[] | null} */
    this.nextHoldings = null;
    /** Why the place in the room is lost for good. @type {RoomError | null} */
    this.lost = null;
    /** The seat of each socket. @type {(number | null)[]} */
    this.teams = [];
    const greetings = holdings.map(({ name, token, seat }) => ({ name, token, seat: seatName(seat) }));
    this.sockets = (greetings.length ? greetings : [{ name, watch: true }]).map(
      (greeting, index) => new Socket({ type: "join", code, ...greeting }, (reply) => this.hear(index, reply), left),
    );
  }

  get seated() {
    return this.seats.some((seat) => seat.here);
  }

  get free() {
    return this.over ? 0 : this.seats.filter((seat) => seat.free).length;
  }

  get waiting() {
    if (this.lost)
      return this.lost.error === "replaced" ? t("Your seat is open in another window.") : this.lost.message;
    if (!this.sockets.every((socket) => socket.inRoom)) return t("Connection lost: reconnecting");
    if (this.free)
      return this.free > 1 ? t("Waiting for {count} more players…", { count: this.free }) : t("Waiting for a friend…");
    return this.trouble;
  }

  get mover() {
    return this.sockets.some((socket) => socket.pending) ? undefined : super.mover;
  }

  get resigner() {
    const people = this.seats.flatMap((seat, team) => (seat.here && !seat.level ? [team] : []));
    return this.over ? null : (people.find((team) => team === this.position?.latest.actor) ?? people[0] ?? null);
  }

  /** @param {string[]} moves */
  play([move]) {
    this.act({ type: "move", move });
  }

  roll() {
    this.act({ type: "roll" });
  }

  /** For the seat whose turn it is. @param {{type: string, move?: string}} request */
  act(request) {
    this.sockets[this.teams.indexOf(this.position?.latest.actor ?? -1)].request({ ...request, ply: this.moves.length });
    this.changed();
  }

  /** @param {number} team */
  resign(team) {
    this.sockets[this.teams.indexOf(team)].request({ type: "resign" });
  }

  /** @param {string} text */
  say(text) {
    this.sockets[0].say(text);
  }

  settled() {
    if (this.seated) keepRoom(this.code, { title: this.position?.title, over: this.over });
  }

  /** Ask for a rematch, or accept one. The seats move round by one. */
  async next() {
    if (!this.seated) location.hash = `watch/${this.sequel?.code}`;
    if (!this.seated || this.nextHoldings) return;
    const count = this.seats.length;
    const holdings = this.holdings.map((holding, index) => ({
      ...holding,
      token: newToken(),
      seat: ((this.teams[index] ?? 0) + count - 1) % count,
    }));
    if (!this.sequel)
      this.sockets[0].request({ type: "rematch", code: await createRoom(this.game, holdings, this.left) });
    this.nextHoldings = holdings;
    this.enterSequel();
  }

  enterSequel() {
    if (!(this.sequel && this.nextHoldings)) return;
    if (!recall("rooms")[this.sequel.code]) keepRoom(this.sequel.code, { holdings: this.nextHoldings });
    location.hash = `room/${this.sequel.code}`;
  }

  /** Each socket hears the same news, so it is taken from the first. @param {number} index @param {Reply | null} reply */
  hear(index, reply) {
    if (reply?.type === "room") this.teams[index] = teamIn(reply.seat);
    if (reply?.type === "error") this.refused(reply);
    else if (reply && index === 0) this.take(reply);
    this.seats = this.presence.players.map((player, team) => ({
      name: player?.name ?? t("(free)"),
      here: this.teams.includes(team),
      level: this.holdings[this.teams.indexOf(team)]?.level ?? null,
      away: !!player && !player.connected,
      free: !player,
    }));
    this.drive();
    this.changed();
  }

  /** @param {RoomError} error */
  refused(error) {
    if (error.fatal && error.retry_after === null) {
      this.lost = error;
      if (error.error === "code" || error.error === "idle") keepRoom(this.code, { over: true });
    } else if (error.error !== "rate" || error.request === "chat") {
      toast(error.message);
      if (this.game) this.look(this.near); // which takes back a mark that was shown too soon
    }
  }

  /** @param {Reply} reply */
  take(reply) {
    switch (reply.type) {
      case "room":
        this.game = reply.game;
        this.presence = reply;
        this.chat = reply.chat;
        if (reply.over) this.end(reply.over);
        return this.setMoves(reply.moves);
      case "players":
        if (reply.players.filter(Boolean).length > this.presence.players.filter(Boolean).length) sound("notice");
        this.presence = reply;
        return;
      case "moved":
        return reply.ply === this.moves.length ? this.setMoves([...this.moves, reply.move]) : undefined;
      case "said":
        this.chat = [...this.chat.slice(-KEPT_CHAT), reply];
        return;
      case "over":
        this.end(reply);
        return this.verdict ? this.seek(this.moves.length) : undefined;
      case "sequel":
        this.sequel = { code: reply.code, team: teamIn(reply.seat) };
        return this.enterSequel();
    }
  }

  /** @param {Over} over */
  end({ result, reason, resigned }) {
    this.rest();
    if (reason !== "rules") this.verdict = { winner: teamIn(result), reason, offender: teamIn(resigned) };
  }
}
