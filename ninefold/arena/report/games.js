// The report's games, and the view of each of their positions, put together from what frames.py sends.
// Text from the results file only ever becomes a text node.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {ReportData} */
export const data = JSON.parse(byId("data").textContent);

/** @param {ReportedGame} game */
export const movesOf = (game) => game.moves.split(" ").filter(Boolean);

/** @param {string} move */
export const pointOf = (move) => move.split(",").map(Number);

/** A grid's game that was not replayed still has its marks. @param {ReportedGame} game */
export function isDrawn(game) {
  const { view } = data.boards[game.board];
  if (game.frames) return true;
  if (view?.family !== "grid" || game.why || game.given) return false;
  const { dimensions, width } = view.shape;
  return movesOf(game)
    .map(pointOf)
    .every(
      (point) => point.length === dimensions && point.every((at) => Number.isInteger(at) && at >= 0 && at < width),
    );
}

/** @param {View} view @param {number[]} frame */
function change(view, frame = []) {
  for (const place of frame) {
    const [path, value] = data.changes[place];
    const holder = path.slice(0, -1).reduce((part, key) => part[key], /** @type {any} */ (view));
    holder[path[path.length - 1]] = structuredClone(value);
  }
}

/** Of a game that is drawn: the view after so many moves, and who made each of those, or null for a roll.
 * @param {ReportedGame} game @param {number} ply */
export function replayed(game, ply) {
  const view = /** @type {View} */ ({ ...structuredClone(data.boards[game.board].view), ply, legal: [], dead: false });
  change(view, game.frames?.[0]);
  const movers = movesOf(game)
    .slice(0, ply)
    .map((move, before) => {
      const team = view.chance ? null : view.turn;
      change(view, game.frames?.[before + 1]);
      if (view.family === "grid" && team !== null) {
        const at = pointOf(move);
        view.marks.push({ at, team });
        view.last = { move, team, at };
        view.turn = view.over ? null : (team + 1) % view.teams;
      }
      return team;
    });
  if (view.family === "grid") {
    view.blocks.sort((one, other) => one.level - other.level);
    view.overview.blocks = view.blocks.filter((block) => block.level <= view.overview.level);
  }
  return { view, movers };
}
