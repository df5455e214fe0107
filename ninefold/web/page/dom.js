// Waiting and going to a screen; and the making of elements, which the page shares with its board.

export * from "./board/dom.js";

/** Rejects if the signal is aborted first. @param {number} milliseconds @param {AbortSignal} signal */
export function pause(milliseconds, signal) {
  return new Promise((resolve, reject) => {
    setTimeout(() => (signal.aborted ? reject(signal.reason) : resolve(null)), milliseconds);
  });
}

/** Open a screen afresh, even if it is the one that shows. @param {string} place the address after `#` */
export function go(place = location.hash.slice(1)) {
  if (location.hash.slice(1) === place) dispatchEvent(new Event("hashchange"));
  else location.hash = place;
}
