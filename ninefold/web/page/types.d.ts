// What the server sends. docs/online.md describes the rooms' messages, and board/types.d.ts has the views.

type Remark = { team: number | null; text: string; loud: boolean };
type Entry = { name: string; team: number; roll: boolean };
type Latest = { turn: number | null; winner: number | null; undoable: number; rolls: string[] };
type Position = {
  view: View;
  title: string;
  takesBack: boolean;
  said: Remark[];
  request: string;
  rules: string[];
  entries: Entry[];
  latest: Latest;
};
type EngineLine = { move: string; names: string[]; value: number; mate: number | null };
type Opinion = { move: string | null; lines: EngineLine[]; shares: number[]; played: number | null };
type Setting = { name: string; label: string; value: number | string; choices: [number | string, string][] };

/** A game from its beginning, as every request carries it. */
type Moves = { game: string; fen: string | null; moves: string[] };
type GameRecord = Moves & { players: string[]; verdict: Verdict | null };
/** An end that did not come from the rules. */
type Verdict = Ending & { offender: number | null };
/** One way to read a file that does not settle who won. */
type Reading = { name: string; ending: { winner: number | null } | null; record: GameRecord };

interface Answers {
  server: { engines: number; host: string | null };
  start: {
    words: Record<string, string>;
    languages: Record<string, string>;
    looks: Record<string, string>;
    seats: Record<string, string>;
    games: { name: string; title: string; about: string; sample: View }[];
    lessons: { title: string; place: number }[];
    steps: number;
  };
  form: {
    game: string;
    title: string;
    series: boolean;
    ranked: boolean;
    seats: string[];
    settings: Setting[];
    view: View;
    rules: string[];
    drawish: boolean;
  };
  sequel: string[];
  position: Position;
  check: { move: string };
  lines: Point[][];
  lesson: { heading: string; text: string; said: string[]; demo: boolean; next: string | null; view: GridView };
  think: Opinion;
  invite: string[];
  save: { text: string };
  load: { record: GameRecord; readings: Reading[]; number: number; count: number; warnings: string[] };
}

/** A screen is given a signal that is aborted when it is left. */
type Page = (argument: string, left: AbortSignal) => Promise<HTMLElement> | HTMLElement;

/** `level` is set where this page asks the engine for the seat's moves. */
type Seat = { name: string; here: boolean; level: string | null; away?: boolean; free?: boolean };
type Holding = { token: string; seat: number | null; level: string | null; name: string };
type Said = { type: "said"; number: number; seat: string | null; name: string; text: string };
type Over = { type: "over"; result: string; reason: string; resigned: string | null };
type Presence = { players: ({ name: string; connected: boolean } | null)[]; watchers: number };
type RoomError = {
  type: "error";
  error: string;
  message: string;
  request: string | null;
  retry_after: number | null;
  fatal: boolean;
};
type Room = Presence & {
  type: "room";
  code: string;
  game: string;
  seat: string | null;
  moves: string[];
  over: Over | null;
  chat: Said[];
};
type Reply =
  | Room
  | (Presence & { type: "players" })
  | { type: "moved"; ply: number; move: string }
  | { type: "sequel"; seat: string; code: string }
  | Said
  | Over
  | RoomError;

type KeptGame = Moves & {
  /** The spec as it was asked for, so that the next game is dealt afresh. */
  asked: string;
  seats: string[];
  series: boolean;
  ranked: boolean;
  verdict: Verdict | null;
  over: boolean;
};

/** All that the browser remembers. */
interface Stored {
  settings: {
    look: string;
    language: string;
    sound: boolean;
    evaluation: boolean;
    best: boolean;
    confirm: boolean;
    name: string;
  };
  game: KeptGame | null;
  review: GameRecord | null;
  seats: Record<string, string[]>;
  rooms: Record<string, { holdings: Holding[]; title: string; over: boolean; time: number }>;
  leaderboard: Record<string, number[]>;
}
