// The way into a room from an invite link.

import { toast } from "../controls.js";
import { go, h } from "../dom.js";
import { keepRoom, OnlineMatch } from "../matches/online.js";
import { newToken } from "../matches/socket.js";
import { nameField } from "../panels/settings.js";
import { recall, settings } from "../storage.js";
import { t } from "../words.js";
import { gameScreen } from "./game.js";

/** @param {OnlineMatch} match @returns {Promise<HTMLElement>} */
function entered(match) {
  return new Promise((resolve, reject) => {
    match.changed = () => {
      if (match.lost) reject(new Error(match.lost.message));
      else if (match.fresh) resolve(gameScreen(match));
      else if (match.sockets.some((socket) => !socket.line)) toast(match.waiting);
    };
  });
}

/** The token is kept before it is sent, so that a reload at any moment finds the same seat. @param {string} code */
function takeTicket(code) {
  keepRoom(code, { holdings: [{ token: newToken(), seat: null, level: null, name: settings.name }] });
}

/** Somebody who has not given a name is asked for one first, because a seat's name is for good. @type {Page} */
export function roomScreen(code, left) {
  if (!recall("rooms")[code]?.holdings.length && settings.name) takeTicket(code);
  const holdings = recall("rooms")[code]?.holdings;
  if (holdings?.length) return entered(new OnlineMatch(code, holdings, "", left));
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    takeTicket(code);
    go();
  };
  const buttons = [
    h("a", { class: "button", href: `#watch/${encodeURIComponent(code)}` }, t("Watch")),
    h("button", { class: "primary" }, t("Take a seat")),
  ];
  return h(
    "form",
    { class: "sheet card", onsubmit },
    h("h1", {}, t("You are invited to a game")),
    nameField(),
    h("div", { class: "buttons" }, buttons),
  );
}

/** @type {Page} */
export const watchScreen = (code, left) => entered(new OnlineMatch(code, [], settings.name, left));
