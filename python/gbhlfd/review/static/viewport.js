// Which part of the recording the timeline shows, and where its rows are.

import { onClicks } from "./dom.js";
import { clamp } from "./lane.js";
import { announce, BACKGROUND, currentVideo, on, state } from "./state.js";

export const GUTTER = 144;
export const RULER_HEIGHT = 24;
const LABEL_HEIGHT = 24;
const SUGGESTION_HEIGHT = 24;
const ROW_GAP = 5;
const FEWEST_FRAMES = 10;
const ZOOM_STEP = 2;
const FIRST_VIEW_FRAMES = 15000;

export const viewport = { from: 0, to: 1, width: 0 };
let shownVideo = null;

export const secondsPerPixel = () => (viewport.to - viewport.from) / (viewport.width - GUTTER);
export const xOf = (time) => GUTTER + (time - viewport.from) / secondsPerPixel();
export const timeAt = (x) => viewport.from + (x - GUTTER) * secondsPerPixel();

export function look(from, seconds) {
  const { duration, rate } = currentVideo();
  const span = Math.min(Math.max(seconds, FEWEST_FRAMES / rate), duration);
  viewport.from = clamp(from, 0, duration - span);
  viewport.to = viewport.from + span;
  announce("viewport");
}

export const pan = (seconds) => look(viewport.from + seconds, viewport.to - viewport.from);

// `anchor` stays where it is on the screen.
export function zoom(factor, anchor) {
  const { from, to } = viewport;
  const seconds = Math.max((to - from) / factor, FEWEST_FRAMES / currentVideo().rate);
  const fixed = anchor ?? (from <= state.time && state.time <= to ? state.time : (from + to) / 2);
  look(fixed - ((fixed - from) * seconds) / (to - from), seconds);
}

export const zoomIn = () => zoom(ZOOM_STEP);
export const zoomOut = () => zoom(1 / ZOOM_STEP);

// Brings a span into view, large enough to take hold of.
export function reveal({ start, end }) {
  const seconds = clamp(viewport.to - viewport.from, 1.5 * (end - start), 40 * (end - start));
  const isInView = viewport.from <= start && end <= viewport.to;
  if (!isInView || seconds !== viewport.to - viewport.from)
    look((start + end - seconds) / 2, seconds);
}

// From the top. A behaviour has a row of labels, and under it one of suggestions and scores.
export function rows() {
  const all = [];
  let top = RULER_HEIGHT;
  const add = (kind, name, height) => {
    all.push({ kind, name, top, height });
    top += height;
  };
  for (const name of [...state.behaviours.keys(), BACKGROUND]) {
    top += ROW_GAP;
    add("label", name, LABEL_HEIGHT);
    if (name !== BACKGROUND) add("suggestion", name, SUGGESTION_HEIGHT);
  }
  return all;
}

on("place", () => {
  if (shownVideo !== state.place.video) look(0, FIRST_VIEW_FRAMES / currentVideo().rate);
  shownVideo = state.place.video;
});
on("time", () => {
  const { from, to } = viewport;
  if (state.time < from || state.time > to) look(state.time - (to - from) / 10, to - from);
});
onClicks({ "zoom-in": zoomIn, "zoom-out": zoomOut });
