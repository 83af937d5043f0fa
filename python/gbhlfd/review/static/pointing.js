// The mouse on the timeline: seeking, selecting, dragging edges, zooming and scrolling.

import { byId, followDrag } from "./dom.js";
import { nearestEdge, nudge } from "./frames.js";
import { laneOf } from "./labels.js";
import { clamp } from "./lane.js";
import { retime } from "./marking.js";
import { pause, playSpan, seek } from "./player.js";
import { currentVideo, state, update } from "./state.js";
import { suggestionsOf } from "./suggestions.js";
import {
  GUTTER,
  pan,
  RULER_HEIGHT,
  rows,
  secondsPerPixel,
  timeAt,
  viewport,
  xOf,
  zoom,
} from "./viewport.js";

const GRIP_PIXELS = 5;
const LEAST_DRAG_PIXELS = 3;
const WHEEL_PIXELS_TO_DOUBLE = 250;
const PIXELS_PER_LINE = 30;

const canvas = byId("timeline");

// The row under the pointer, any span there, and whether it is held by its start or its end.
function pointedAt({ offsetX: x, offsetY: y }) {
  const row = rows().find(({ top, height }) => top <= y && y < top + height);
  if (!row || x < GUTTER || y < byId("lanes").scrollTop + RULER_HEIGHT) return {};
  const lane = row.kind === "label" ? laneOf(state.place, row.name) : suggestionsOf(row.name);
  const time = timeAt(x);
  const near = lane.between(timeAt(x - GRIP_PIXELS), timeAt(x + GRIP_PIXELS));
  const { selection } = state;
  const isSelected = selection?.kind === row.kind && selection.name === row.name;
  const gap = ({ start, end }) => Math.max(start - time, time - end, 0);
  near.sort((a, b) => gap(a) - gap(b) || a.end - a.start - (b.end - b.start));
  const isHeld = isSelected && gap(selection) <= GRIP_PIXELS * secondsPerPixel();
  const span = isHeld ? selection : near[0];
  if (!span) return { row };
  const [left, right] = [xOf(span.start), xOf(span.end)];
  const grip = Math.min(GRIP_PIXELS, (right - left) / 3);
  const edge = x < left + grip ? "start" : x > right - grip ? "end" : null;
  return { row, span: { ...span, kind: row.kind }, edge };
}

function dragged(span, edge, from, to) {
  const video = currentVideo();
  const [at, frame] = [nearestEdge(video, to), 1 / video.rate];
  if (!span) {
    const other = nearestEdge(video, from);
    const start = Math.min(at, other, Math.max(video.duration - frame, 0));
    const end = Math.min(Math.max(at, other, start + frame), video.duration);
    return { ...state.place, kind: "range", start, end };
  }
  if (edge === "start") return { ...span, start: Math.max(Math.min(at, span.end - frame), 0) };
  if (edge === "end")
    return { ...span, end: Math.min(Math.max(at, span.start + frame), video.duration) };
  const length = span.end - span.start;
  const start = clamp(nearestEdge(video, span.start + to - from), 0, video.duration - length);
  return { ...span, start, end: start + length };
}

function press(event) {
  if (event.button !== 0 || event.offsetX < GUTTER) return;
  const { row, span, edge } = pointedAt(event);
  const from = timeAt(event.offsetX);
  const visible = ({ offsetX }) => timeAt(clamp(offsetX, GUTTER, viewport.width - 1));
  if (!row) {
    seek(from);
    return followDrag(event, (move) => seek(visible(move)));
  }
  let moved = null;
  update({ selection: span ?? null });
  const move = (now) => {
    if (!moved && Math.abs(now.clientX - event.clientX) < LEAST_DRAG_PIXELS) return;
    moved = dragged(span, edge, from, timeAt(clamp(now.offsetX, GUTTER, viewport.width)));
    pause();
    const isAtEnd = edge === "end" || (!span && visible(now) > from);
    const shown = isAtEnd ? moved.end - 2 * nudge(currentVideo()) : moved.start;
    seek(Math.max(shown, viewport.from));
    update({ selection: moved });
  };
  followDrag(event, move, () => {
    if (!moved) seek(from);
    else if (span) retime(span, moved);
  });
}

function turnWheel(event) {
  const scale = event.deltaMode ? PIXELS_PER_LINE : 1;
  const [across, down] = [event.deltaX * scale, event.deltaY * scale];
  if (event.offsetX < GUTTER && !event.ctrlKey) return; // Over the names, it scrolls the rows.
  event.preventDefault();
  if (event.shiftKey || Math.abs(across) > Math.abs(down))
    pan((across || down) * secondsPerPixel());
  else zoom(2 ** (-down / WHEEL_PIXELS_TO_DOUBLE), timeAt(event.offsetX));
}

canvas.addEventListener("pointerdown", press);
canvas.addEventListener("wheel", turnWheel, { passive: false });
canvas.addEventListener("dblclick", () => state.selection && playSpan(state.selection));
canvas.addEventListener("pointermove", (event) => {
  if (event.buttons || !state.place) return;
  const { row, span, edge } = pointedAt(event);
  canvas.style.cursor = edge ? "ew-resize" : span ? "pointer" : row ? "text" : "default";
});
