// A room's chat.

import { badge, LETTERS } from "../board/marks.js";
import { attempt, toast } from "../controls.js";
import { h } from "../dom.js";
import { teamIn } from "../matches/socket.js";
import { t } from "../words.js";

const KEPT_LINES = 200;

/** @param {import("../matches/online.js").OnlineMatch} match */
export function chatPanel(match) {
  const lines = h("div", { class: "said", role: "log", tabindex: 0, "aria-label": t("Chat") });
  const input = h("input", {
    maxlength: 500,
    placeholder: t("Say something"),
    "aria-label": t("Say something"),
    autocomplete: "off",
  });
  const watchers = h("span", { class: "faint" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    attempt(() => {
      if (input.value.trim()) match.say(input.value);
      input.value = "";
    });
  };
  const form = h("form", { class: "field", onsubmit }, input, h("button", {}, t("Send")));
  let heard = -1;
  new ResizeObserver(() => lines.scrollTo(0, lines.scrollHeight)).observe(lines);
  return {
    element: h("section", { class: "card chat" }, h("h2", {}, t("Chat"), watchers), lines, form),
    update() {
      watchers.textContent = match.presence.watchers ? t("{count} watching", { count: match.presence.watchers }) : "";
      for (const { number, seat, name, text } of match.chat.filter((said) => said.number > heard)) {
        // The seat comes first, and from the server, so that no name can pass for another player.
        const team = teamIn(seat);
        const role = team === null ? h("i", {}, `${t("watcher")} `) : badge(team);
        lines.append(h("p", {}, role, h("b", {}, h("bdi", {}, name)), " ", h("bdi", {}, text)));
        if (lines.children.length > KEPT_LINES) lines.firstChild?.remove();
        lines.scrollTop = lines.scrollHeight;
        heard = number;
        const belowTheFold = lines.getBoundingClientRect().top > innerHeight - 40;
        if (belowTheFold) toast(`[${team === null ? t("watcher") : LETTERS[team]}] ${name}: ${text}`);
      }
    },
  };
}
