// The strip that shows the whole recording, and the part of it that is in view.

import { extent, extents, fill, GROUND, MUTED, oncePerFrame, prepare } from "./canvas.js";
import { byId, followDrag } from "./dom.js";
import { lanesOf } from "./labels.js";
import { BACKGROUND, colourOf, currentVideo, on, state } from "./state.js";
import { GUTTER, look, viewport } from "./viewport.js";

const HEIGHT = 18;

// Scrolling changes only the frame, so the marks are kept.
let marks = null;

const place = (time) => GUTTER + ((viewport.width - GUTTER) * time) / currentVideo().duration;

function drawMarks() {
  const pen = prepare(document.createElement("canvas"), HEIGHT);
  fill(pen, GROUND, GUTTER, 3, viewport.width, HEIGHT - 6);
  for (const [name, lane] of lanesOf(state.place)) {
    const [top, thickness] = name === BACKGROUND ? [13, 2] : [5, 8];
    for (const [left, width] of extents(lane, 0, currentVideo().duration, place)) {
      fill(pen, `${colourOf(name)}99`, left, top, width, thickness);
    }
  }
  pen.fillStyle = MUTED;
  pen.font = "11px system-ui, sans-serif";
  pen.fillText("whole recording", 0, HEIGHT / 2);
  return pen.canvas;
}

const redraw = oncePerFrame(() => {
  if (!state.place || !viewport.width) return;
  const pen = prepare(byId("overview"), HEIGHT);
  if (marks?.width !== pen.canvas.width) marks = drawMarks();
  pen.drawImage(marks, 0, 0, viewport.width, HEIGHT);
  const [left, width] = extent({ start: viewport.from, end: viewport.to }, place);
  pen.strokeStyle = MUTED;
  pen.strokeRect(left + 0.5, 0.5, Math.max(width - 1, 3), HEIGHT - 1);
});

function centreOn({ offsetX }) {
  const seconds = viewport.to - viewport.from;
  const middle = (currentVideo().duration * (offsetX - GUTTER)) / (viewport.width - GUTTER);
  look(middle - seconds / 2, seconds);
}

on("place labels behaviours", () => {
  marks = null;
  redraw();
});
on("viewport", redraw);
byId("overview").addEventListener("pointerdown", (event) => {
  centreOn(event);
  followDrag(event, centreOn);
});
