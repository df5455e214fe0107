// The first screen: what can be gone on with, and every game.

import { catalogue } from "../api.js";
import { pictureOf } from "../boards.js";
import { h } from "../dom.js";
import { loadButton } from "../panels/records.js";
import { recall } from "../storage.js";
import { t } from "../words.js";

const LISTED_ROOMS = 3;

/** @param {string} href @param {string} text */
const link = (href, text, kind = "") => h("a", { class: `button ${kind}`, href }, text);

/** @type {Page} */
export function homeScreen() {
  const kept = recall("game");
  const rooms = Object.entries(recall("rooms")).filter(([, room]) => room.title && !room.over);
  const resumable = [
    ...(kept && !kept.over ? [link("#play", t("Unfinished game"), "primary")] : []),
    ...rooms
      .slice(0, LISTED_ROOMS)
      .map(([code, { title }]) => link(`#room/${code}`, t("{game}, online", { game: title }), "primary")),
    ...(kept ? [link(`#new/${encodeURIComponent(kept.match.lineup.spec)}`, t("Last settings"))] : []),
  ];
  const cards = catalogue.games.map(({ name, title, about, sample }) =>
    h(
      "li",
      { class: "card" },
      pictureOf(sample),
      h("h2", {}, h("a", { href: `#new/${name}` }, title)),
      h("p", {}, about),
    ),
  );
  return h(
    "div",
    { class: "home" },
    h("div", { class: "heading" }, h("h1", {}, t("Choose a game")), h("div", { class: "buttons" }, resumable)),
    h("ul", { class: "games" }, cards),
    h("h2", {}, t("Lessons")),
    h(
      "div",
      { class: "buttons" },
      catalogue.lessons.map(({ title, place }, index) => link(`#learn/${place}`, `${index + 1}. ${title}`)),
    ),
    h("h2", {}, t("More")),
    h(
      "div",
      { class: "buttons" },
      link(`#new/${encodeURIComponent("L3 S4 N2 T3")}`, t("Make your own game")),
      loadButton(),
      link("#leaderboard", t("Leaderboard")),
    ),
  );
}
