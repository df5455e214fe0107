// What the browser remembers. Each value is kept as JSON, with a version.

const VERSION = 1;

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
  const { version, value } = name in unstored ? { version: VERSION, value: unstored[name] } : stored(name);
  const usable = version === VERSION && value && typeof value === "object";
  return /** @type {Stored[K]} */ (usable ? { ...DEFAULTS[name], ...value } : structuredClone(DEFAULTS[name]));
}

/** What a later Ninefold stored is left as it is. @template {keyof Stored} K @param {K} name @param {Stored[K]} value */
export function remember(name, value) {
  unstored[name] = value;
  if ((stored(name).version ?? 0) > VERSION) return;
  try {
    localStorage.setItem(`ninefold.${name}`, JSON.stringify({ version: VERSION, value }));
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
