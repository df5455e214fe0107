// Sounds, made on the spot: a few notes each, in a voice that goes with the look.

import { settings } from "./storage.js";

/** In semitones above middle C, one after another. @type {Record<string, number[]>} */
const TUNES = {
  move: [7],
  roll: [2, -3, 5, -1, 4],
  block: [7, 12, 16],
  lock: [4, 11, 16],
  fall: [4, -1, -8],
  knock: [0, -7],
  waste: [-5, -8],
  pressure: [-5, -4, -5, -4],
  won: [0, 4, 7, 12, 16],
  ended: [7, 4, 0],
  notice: [12, 19],
};
/** @type {Record<string, OscillatorType>} */
const VOICES = { toy: "triangle", bowling: "square", journal: "sine", mission: "sawtooth" };
const NOTE_SECONDS = 0.07;

/** @type {AudioContext | undefined} */
let audio;

/** Plays the last of these that has a tune. @param {string[]} kinds */
export function sound(...kinds) {
  const tune = TUNES[kinds.findLast((kind) => kind in TUNES) ?? ""];
  if (!tune || !settings.sound || navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  for (const [index, semitones] of tune.entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const type = VOICES[settings.look];
    const note = new OscillatorNode(audio, { type, frequency: 261.6 * 2 ** (semitones / 12) });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(type === "sine" || type === "triangle" ? 0.2 : 0.04, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 2 * NOTE_SECONDS);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 2 * NOTE_SECONDS);
  }
}
