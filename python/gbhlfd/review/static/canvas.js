// What drawing the timeline and drawing the overview share.

import { firstWhere } from "./lane.js";
import { GUTTER, viewport, xOf } from "./viewport.js";

export const [INK, MUTED, GROUND, ACCENT] = ["#1b2230", "#5d6776", "#f1f4f8", "#2f6fd0"];
const NARROWEST = 2;

export function oncePerFrame(draw) {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      draw();
    });
  };
}

export function prepare(canvas, height) {
  const size = [viewport.width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== size[0] || canvas.height !== size[1]) {
    [canvas.width, canvas.height] = size;
    canvas.style.height = `${height}px`;
  }
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, viewport.width, height);
  pen.textBaseline = "middle";
  return pen;
}

export function fill(pen, colour, ...rectangle) {
  pen.fillStyle = colour;
  pen.fillRect(...rectangle);
}

// The left and the width of a span. Far outside the canvas they would lose their precision.
export function extent({ start, end }, place = xOf) {
  const left = Math.max(place(start), 0);
  return [left, Math.max(Math.min(place(end), viewport.width + 9) - left, NARROWEST)];
}

// One for each span in view. Spans that are too narrow to tell apart, and touch, become one.
export function extents({ spans, reach }, from, to, place = xOf) {
  const narrowest = (NARROWEST * (to - from)) / (viewport.width - GUTTER);
  const found = [];
  let run = null;
  let index = firstWhere(reach, (end) => end > from);
  while (index < spans.length && spans[index].start < to) {
    const { start, end } = spans[index];
    const isNarrow = end - start < narrowest;
    const covered = Math.max(reach[index], start + narrowest);
    if (isNarrow && run && start < run.end + narrowest / 2) run.end = start + narrowest;
    else {
      found.push({ start, end: Math.max(end, start + narrowest) });
      run = isNarrow ? found.at(-1) : null;
    }
    index = Math.max(
      index + 1,
      firstWhere(reach, (each) => each > covered),
    );
  }
  return found.map((span) => extent(span, place));
}
