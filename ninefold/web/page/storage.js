// What the browser remembers. Each value is kept as JSON, with a version.

/** For a value whose form has changed: what makes version 2 of version 1, and so on.
 * @type {{[K in keyof Stored]?: ((old: any) => object)[]}} */
const MIGRATIONS = {
  game: [
    ({ game, fen, moves, asked, seats, series, ranked, verdict, over }) => {
      // `given` only keeps a game off the leaderboard, as the lack of `ranked` did.
      const match = { lineup: { spec: asked, seats, series, swap2: false }, given: !ranked, verdict };
      return { game, fen, moves, match, actions: [], over };
    },
  ],
};

/** @param {keyof Stored} name */
const latest = (name) => 1 + (MIGRATIONS[name]?.length ?? 0);

/** @type {Stored} */
const DEFAULTS = {
  settings: {
    look: "toy",
    language: navigator.language.startsWith("es") ? "es" : "en",
    sound: true,
    evaluation: true,
    best: false,
    confirm: true,
    name: "",
  },
  game: null,
  review: null,
  seats: {},
  rooms: {},
  leaderboard: {},
};

/** What could not be stored, as in a private window, lasts here until the page is closed. @type {Partial<Stored>} */
const unstored = {};

/** @param {string} name @returns {{version?: number, value?: unknown}} */
function stored(name) {
  try {
    return JSON.parse(localStorage.getItem(`ninefold.${name}`) ?? "{}") ?? {};
  } catch {
    return {};
  }
}

/** Read afresh each time, because another tab may have changed it.
 * @template {keyof Stored} K @param {K} name @returns {Stored[K]} */
export function recall(name) {
  const { version = 0, value } = name in unstored ? { version: latest(name), value: unstored[name] } : stored(name);
  if (!(version >= 1 && version <= latest(name) && value && typeof value === "object"))
    return structuredClone(DEFAULTS[name]);
  const current = (MIGRATIONS[name] ?? []).slice(version - 1).reduce((old, migrate) => migrate(old), value);
  return /** @type {Stored[K]} */ ({ ...DEFAULTS[name], ...current });
}

/** What a later Ninefold stored is left as it is. @template {keyof Stored} K @param {K} name @param {Stored[K]} value */
export function remember(name, value) {
  unstored[name] = value;
  if ((stored(name).version ?? 0) > latest(name)) return;
  try {
    localStorage.setItem(`ninefold.${name}`, JSON.stringify({ version: latest(name), value }));
    delete unstored[name];
  } catch {
    // it stays in `unstored`
  }
}

export const settings = recall("settings");

/** Those who show a setting listen for the window's event `settings`. @param {Partial<Stored["settings"]>} changes */
export function choose(changes) {
  Object.assign(settings, changes);
  remember("settings", { ...recall("settings"), ...changes });
  dispatchEvent(new Event("settings"));
}
