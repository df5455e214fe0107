// What viewer.py puts into the page. A text is given by its place in `texts`, and a change by its place in `changes`.

type ReportedGame = {
  number: number;
  board: number;
  players: number[];
  winner: number | null;
  result: number;
  reason: number;
  ending: number;
  moves: string;
  opening?: number;
  output?: string;
  /** Why it cannot be drawn. */
  why?: string;
  /** It began from a position, and was not replayed. */
  given?: boolean;
  frames?: number[][];
  times?: (number | null)[];
  values?: (number | null)[];
};

type ReportData = {
  texts: string[];
  changes: [path: (string | number)[], value: unknown][];
  /** For each spec the view of its empty board, or why there is none. */
  boards: { spec: string; view?: View; why?: string }[];
  games: ReportedGame[];
};
