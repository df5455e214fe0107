// The page's frame, and which screen the address asks for.

import { catalogue, loadCatalogue } from "./api.js";
import { attempt, button, iconButton, toast } from "./controls.js";
import { fill, go, h } from "./dom.js";
import { migrate } from "./migration.js";
import { openSettings } from "./panels/settings.js";
import { playScreen, reviewScreen } from "./screens/game.js";
import { homeScreen } from "./screens/home.js";
import { leaderboardScreen } from "./screens/leaderboard.js";
import { lessonScreen } from "./screens/lesson.js";
import { roomScreen, watchScreen } from "./screens/room.js";
import { setupScreen } from "./screens/setup.js";
import { settings } from "./storage.js";
import { t } from "./words.js";

/** By the first part of the address after `#`; the rest is the screen's argument. @type {Map<string, Page>} */
const SCREENS = new Map([
  ["new", setupScreen],
  ["play", playScreen],
  ["review", reviewScreen],
  ["room", roomScreen],
  ["watch", watchScreen],
  ["learn", lessonScreen],
  ["leaderboard", leaderboardScreen],
]);

const header = /** @type {HTMLElement} */ (document.querySelector("header"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let visit = new AbortController();
let language = "";

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // the screen says what is wrong with it
  }
}

async function route() {
  visit.abort();
  main.inert = true; // the old screen stays in sight until the new one is ready, but can no longer act
  visit = new AbortController();
  const { signal } = visit;
  const [name, ...rest] = location.hash.slice(1).split("/");
  let screen;
  document.title = "Ninefold";
  try {
    screen = await (SCREENS.get(name) ?? homeScreen)(decoded(rest.join("/")), signal);
  } catch (error) {
    const why = error instanceof Error ? error.message : String(error);
    screen = h(
      "section",
      { class: "sheet" },
      h("p", { role: "alert" }, why),
      h(
        "div",
        { class: "buttons" },
        button(t("Try again"), go),
        h("a", { class: "button primary", href: "#" }, t("Choose a game")),
      ),
    );
  }
  if (signal.aborted) return;
  fill(main, screen);
  main.inert = false;
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  screen.dispatchEvent(new Event("shown"));
}

async function applySettings() {
  const root = document.documentElement;
  root.dataset.look = settings.look;
  if (language === settings.language) return;
  if (!["en", "es"].includes(settings.language)) settings.language = "en";
  root.lang = language = settings.language;
  await loadCatalogue(toast);
  migrate();
  if (!(settings.look in catalogue.looks)) root.dataset.look = settings.look = Object.keys(catalogue.looks)[0];
  fill(
    header,
    h("a", { class: "brand", href: "#" }, h("img", { src: "icon.svg", alt: "", width: 26, height: 26 }), "Ninefold"),
    h("nav", {}, h("a", { href: "#" }, t("Play")), h("a", { href: "#learn/0" }, t("Lessons"))),
    iconButton("settings", t("Settings"), openSettings),
  );
  dispatchEvent(new Event("translated"));
  await route();
}

addEventListener("hashchange", () => {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  attempt(route);
});
// A button that is clicked does not take the keys, so Space goes on rolling the die.
addEventListener(
  "mousedown",
  (event) => event.target instanceof Element && event.target.closest("button") && event.preventDefault(),
);
addEventListener("settings", () => attempt(applySettings));
attempt(applySettings);
