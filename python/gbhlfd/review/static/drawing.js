// Drawing the timeline. The work is bounded by its pixels, however long the recording is.

import { ACCENT, extent, extents, fill, INK, MUTED, oncePerFrame, prepare } from "./canvas.js";
import { byId } from "./dom.js";
import { unsaved } from "./edits.js";
import { laneOf } from "./labels.js";
import { clamp } from "./lane.js";
import { currentFrame } from "./player.js";
import { announce, BACKGROUND, colourOf, on, state, titleOf } from "./state.js";
import { curveOf, suggestionsOf } from "./suggestions.js";
import { GUTTER, RULER_HEIGHT, rows, secondsPerPixel, timeAt, viewport, xOf } from "./viewport.js";
import { clock } from "./wording.js";

const TICK_SECONDS = [
  0.001, 0.01, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600,
];
const TICK_PIXELS = 84;

function bar(pen, [left, width], { top, height }, inset) {
  pen.roundRect(left, top + inset, width, height - 2 * inset, width > 8 ? 3 : 0);
}

function drawLabels(pen, row) {
  const { from, to } = viewport;
  pen.fillStyle = row.name === BACKGROUND ? "#aab2be" : colourOf(row.name);
  for (const each of extents(laneOf(state.place, row.name), from, to)) {
    pen.beginPath();
    bar(pen, each[1] > 8 ? [each[0], each[1] - 1] : each, row, 2);
    pen.fill();
  }
  const isHere = (label) =>
    label?.name === row.name &&
    label.video === state.place.video &&
    label.region === state.place.region;
  for (const [, made] of unsaved.flat().filter(([, made]) => isHere(made))) {
    const [left, width] = extent(made);
    fill(pen, "#ffffff90", left, row.top, width, row.height);
  }
  if (state.marks.has(row.name)) {
    const [first, now] = [state.marks.get(row.name), currentFrame()];
    const [left, width] = extent({
      start: Math.min(first.start, now.start),
      end: Math.max(first.end, now.end),
    });
    fill(pen, `${colourOf(row.name)}88`, left, row.top + 2, width, row.height - 4);
  }
}

function drawCurve(pen, { name, top, height }) {
  const curve = curveOf(name);
  if (!curve) return;
  const level = clamp(
    Math.ceil(Math.log2(secondsPerPixel() / curve.step)),
    0,
    curve.levels.length - 1,
  );
  const [scores, step] = [curve.levels[level], curve.step * 2 ** level];
  const first = Math.max(Math.floor(timeAt(GUTTER) / step) - 1, 0);
  const last = Math.min(Math.ceil(viewport.to / step), scores.length - 1);
  const bottom = top + height;
  pen.beginPath();
  pen.moveTo(xOf(first * step), bottom);
  for (let at = first; at <= last; at++) {
    pen.lineTo(xOf((at + 0.5) * step), bottom - ((height - 2) * scores[at]) / 255);
  }
  pen.lineTo(xOf((last + 1) * step), bottom);
  pen.fillStyle = `${colourOf(name)}55`;
  pen.fill();
}

function drawSuggestions(pen, row) {
  drawCurve(pen, row);
  pen.beginPath();
  for (const each of extents(suggestionsOf(row.name), viewport.from, viewport.to))
    bar(pen, each, row, 2.5);
  pen.strokeStyle = colourOf(row.name);
  pen.lineWidth = 1;
  pen.stroke();
}

function ticksInView() {
  const least = TICK_PIXELS * secondsPerPixel();
  const step = TICK_SECONDS.find((seconds) => seconds >= least) ?? 86400 * Math.ceil(least / 86400);
  const decimals = clamp(Math.ceil(-Math.log10(step) - 1e-9), 0, 3);
  const ticks = [];
  for (let count = Math.ceil(viewport.from / step); count * step < viewport.to; count++) {
    ticks.push({ x: Math.round(xOf(count * step)), text: clock(count * step, decimals) });
  }
  return ticks;
}

// It stays at the top while the rows scroll under it.
function drawRuler(pen, ticks, top) {
  pen.clearRect(0, top, viewport.width, RULER_HEIGHT);
  pen.font = "12px system-ui, sans-serif";
  for (const { x, text } of ticks) {
    fill(pen, "#b9c1cd", x, top + 4, 1, RULER_HEIGHT - 4);
    pen.fillStyle = MUTED;
    if (x < viewport.width - TICK_PIXELS / 2) pen.fillText(text, x + 5, top + RULER_HEIGHT / 2);
  }
}

function drawSelection(pen, all, height) {
  const { selection } = state;
  if (!selection) return;
  const [left, width] = extent(selection);
  fill(pen, `${ACCENT}1c`, left, 0, width, height);
  const row = all.find(({ kind, name }) => kind === selection.kind && name === selection.name);
  if (!row) {
    for (const x of [left, left + width - 1]) fill(pen, ACCENT, x, 0, 1, height);
    return;
  }
  pen.beginPath();
  bar(pen, [left, width], row, 2);
  pen.fillStyle = colourOf(row.name) + (row.kind === "label" ? "" : "44");
  pen.fill();
  pen.strokeStyle = INK;
  pen.lineWidth = 2;
  pen.stroke();
  for (const x of [left, left + width]) fill(pen, INK, x - 2.5, row.top + 6, 5, row.height - 12);
}

function drawNames(pen, all, height) {
  pen.clearRect(0, 0, GUTTER, height);
  for (const { kind, name, top, height } of all) {
    const isLabel = kind === "label";
    pen.font = `${isLabel ? "600 13" : "11"}px system-ui, sans-serif`;
    let text = isLabel ? titleOf(name).slice(0, 40) : "suggestions, score";
    while (pen.measureText(text).width > GUTTER - 8) text = `${text.slice(0, -2)}…`;
    pen.fillStyle = isLabel && name !== BACKGROUND ? colourOf(name) : MUTED;
    pen.fillText(text, 0, top + height / 2);
  }
}

function draw() {
  if (!state.place || !viewport.width) return;
  const all = rows();
  const height = all.at(-1).top + all.at(-1).height;
  const pen = prepare(byId("timeline"), height);
  const { scrollTop, clientHeight } = byId("lanes");
  const shown = all.filter(
    (row) => row.top + row.height > scrollTop && row.top < scrollTop + clientHeight,
  );
  const ticks = ticksInView();
  for (const row of shown) {
    fill(
      pen,
      row.kind === "label" ? "#e9edf3" : "#f7f9fb",
      GUTTER,
      row.top,
      viewport.width,
      row.height,
    );
  }
  for (const { x } of ticks) fill(pen, "#1b223018", x, scrollTop, 1, clientHeight);
  for (const row of shown) (row.kind === "label" ? drawLabels : drawSuggestions)(pen, row);
  drawSelection(pen, all, height);
  drawNames(pen, shown, height);
  drawRuler(pen, ticks, scrollTop);
  const playhead = Math.min(xOf(currentFrame().start), viewport.width - 2);
  if (GUTTER - 1 <= playhead && currentFrame().start <= viewport.to)
    fill(pen, "#e0262f", playhead, 0, 2, height);
}

const redraw = oncePerFrame(draw);
on("place time viewport labels saved suggestions selection marks behaviours", redraw);
byId("lanes").addEventListener("scroll", redraw);
new ResizeObserver(() => {
  viewport.width = byId("lanes").clientWidth;
  announce("viewport");
}).observe(byId("lanes"));
