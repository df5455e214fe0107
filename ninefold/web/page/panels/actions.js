// What a person can do with the game as a whole, by button or by key.

import { catalogue } from "../api.js";
import { LETTERS } from "../board/marks.js";
import { attempt, button, dialog, icon, iconButton, toast } from "../controls.js";
import { h, refill, whenChanged } from "../dom.js";
import { begin, LocalMatch, PERSON } from "../matches/local.js";
import { OnlineMatch } from "../matches/online.js";
import { Review, review } from "../matches/review.js";
import { choose, settings } from "../storage.js";
import { capital, t } from "../words.js";
import { invitePanel } from "./invite.js";
import { openSave } from "./records.js";
import { nextLook } from "./settings.js";

/** @typedef {import("../matches/match.js").Match} Match */
/** @typedef {{label: string, run: () => unknown, keys?: string, icon?: Parameters<typeof icon>[0], off?: boolean, primary?: boolean}} Action */

/** @param {Match} match @param {number} team */
function confirmResigning(match, team) {
  const resign = () => {
    box.close();
    if (!match.over) match.resign(team);
  };
  const box = dialog(
    t("Resign as {team}?", { team: LETTERS[team] }),
    h(
      "div",
      { class: "buttons" },
      button(t("Play on"), () => box.close()),
      button(t("Resign"), resign, { class: "primary" }),
    ),
  );
}

/** @param {Match} match */
function openHelp({ position }) {
  const keys = [
    ["← ↑ → ↓", t("move the cursor")],
    ["Enter", t("play there")],
    [t("Space"), t("roll the die; on a grid, play")],
    ["1–9, 0", t("choose a cell of Triumph, or a character of Tachón")],
    ["PgUp, PgDn", t("go to the next slice")],
    ["+ −", t("zoom")],
    [", .", t("step back and on through the game")],
    ["/", t("type a move")],
    ["H", t("ask for a hint")],
    ["U, Z", t("take back a move, or one pip in Tachón")],
    ["V", t("show or hide the evaluation bar")],
    ["L, M", t("change the look; turn the sound on or off")],
    ["N", t("start the next game, after the end")],
  ];
  const list = h(
    "dl",
    { class: "keys" },
    keys.flatMap(([key, what]) => [h("dt", {}, key), h("dd", {}, what)]),
  );
  dialog(
    position?.title ?? "",
    (position?.rules ?? []).map((rule) => h("p", {}, rule)),
    list,
  );
}

/** @param {Review} match */
function playOn(match) {
  const lineup = /** @type {Position} */ (match.position).playingOn;
  begin(match.shown, catalogue.engines ? lineup : { ...lineup, seats: lineup.seats.map(() => PERSON) }, true);
}

/** @param {Match} match @param {import("../matches/advisor.js").Advisor} advisor @returns {Action[]} */
function actionsOf(match, advisor) {
  if (match instanceof Review) {
    return [
      ...(match.fork === null ? [] : [{ label: t("Back to the game"), primary: true, run: () => match.backToGame() }]),
      { label: t("Play on from here"), off: !!match.position?.view.over, run: () => playOn(match) },
    ];
  }
  const online = match instanceof OnlineMatch ? match : null;
  const local = match instanceof LocalMatch ? match : null;
  if (online?.lost?.error === "replaced")
    return [{ label: t("Play here"), primary: true, run: () => location.reload() }];
  if (local?.standing.choices.length) {
    return local.standing.choices.map(({ stones, word, meaning }) => ({
      label: capital(meaning),
      keys: word[0],
      primary: true,
      run: () => local.fresh && local.act({ type: "choose", stones }),
    }));
  }
  /** @type {Action[]} */
  const actions = [];
  /** @type {Action} */
  const undo = {
    label: t("Undo"),
    icon: "undo",
    keys: "uz",
    off: !(local?.fresh && local.standing.canUndo),
    run: () => local?.act({ type: "undo" }),
  };
  if (match.over) {
    const again = { icon: /** @type {const} */ ("again"), keys: "n", primary: true };
    if (local) {
      const label = local.kept.match.lineup.series ? t("Next game") : t("Rematch");
      actions.push({ ...again, label, run: () => local.next() });
    }
    if (online && (online.seated || online.sequel)) {
      const label = !online.seated ? t("Watch the rematch") : online.sequel ? t("Accept the rematch") : t("Rematch");
      actions.push({ ...again, label, run: () => online.next() });
    }
    return [...actions, { label: t("Review"), run: () => review(match.record) }, ...(undo.off ? [] : [undo])];
  }
  const { resigner } = match;
  if (online && !online.free)
    actions.push({ label: t("Invite"), run: () => dialog(t("Invite"), invitePanel(online.code)) });
  if (!match.sidesChosen) return [undo];
  if (resigner === null) return actions;
  if (match.helped)
    actions.push({
      label: t("Hint"),
      icon: "hint",
      keys: "h",
      off: !match.live || match.position?.view.chance,
      run: () => advisor.hint(),
    });
  if (local?.position?.takesBack) actions.push(undo);
  return [...actions, { label: t("Resign"), icon: "flag", run: () => confirmResigning(match, resigner) }];
}

/** @param {Match} match @param {import("../matches/advisor.js").Advisor} advisor */
export function actionsPanel(match, advisor) {
  const element = h("section", { class: "actions" });
  const whenListed = whenChanged();
  /** By its label, because what an action does may have changed since its button was made. @param {(action: Action) => unknown} wanted */
  const run = (wanted) => {
    const action = actionsOf(match, advisor).find(wanted);
    if (action && !action.off) attempt(action.run);
    return !!action;
  };
  /** @type {Record<string, () => unknown>} */
  const keys = {
    v: () => choose({ evaluation: !settings.evaluation }),
    l: nextLook,
    m: () => {
      choose({ sound: !settings.sound });
      toast(settings.sound ? t("sound is on") : t("sound is off"));
    },
    "?": () => openHelp(match),
  };
  return {
    element,
    /** Whether the key was one of these. @param {string} key */
    key(key) {
      keys[key]?.();
      return key in keys || (key.length === 1 && run((action) => action.keys?.includes(key)));
    },
    update() {
      if (!match.fresh) return;
      const actions = actionsOf(match, advisor);
      whenListed(actions, () =>
        refill(
          element,
          actions.map(({ label, icon: name, off, primary }) => {
            const props = { class: primary && "primary", "aria-disabled": !!off, "data-key": label };
            return button(
              [name && icon(name), h("span", {}, label)],
              () => run((action) => action.label === label),
              props,
            );
          }),
          match instanceof Review && [
            iconButton("back", t("One move back"), () => match.seek(match.ply - 1), { class: "step" }),
            iconButton("forward", t("One move on"), () => match.seek(match.ply + 1), { class: "step" }),
          ],
          iconButton("save", t("Save the game"), () => openSave(match.record)),
          iconButton("help", t("Rules and keys"), () => openHelp(match)),
        ),
      );
    },
  };
}
