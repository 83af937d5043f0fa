// Making and changing labels on the timeline.

import { edit } from "./edits.js";
import { exists, labelOf } from "./labels.js";
import { currentFrame } from "./player.js";
import { announce, BACKGROUND, on, state, update } from "./state.js";

const hull = (a, b) => ({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) });

function endMark(name) {
  const span = hull(state.marks.get(name), currentFrame());
  state.marks.delete(name);
  return [null, labelOf({ ...state.place, name, ...span })];
}

function make(old, label) {
  edit([[old, label]]);
  if (label.name !== BACKGROUND) update({ lastMarked: label });
}

// Gives the selection this name. Without one, it begins a label at this frame, or ends it here.
export function mark(name) {
  const { selection, marks } = state;
  if (marks.has(name)) make(...endMark(name));
  else if (selection) {
    update({ selection: null });
    const old = selection.kind === "label" ? labelOf(selection) : null;
    make(old, labelOf({ ...selection, name }));
  } else marks.set(name, currentFrame());
  announce("marks");
}

// Before another recording is shown, since its clock would end them.
export const endMarks = () => edit([...state.marks.keys()].map(endMark));

export function cancel() {
  state.marks.clear();
  update({ selection: null, marks: state.marks });
}

// A suggestion with new edges is still a suggestion, until it is accepted.
export function retime(span, moved) {
  const label = labelOf(moved);
  if (span.kind === "label") edit([[labelOf(span), label]]);
  update({ selection: { ...moved, ...label } });
}

export function moveEdge(edge) {
  const moved = { ...state.selection, [edge]: currentFrame()[edge] };
  if (state.selection && moved.start < moved.end) retime(state.selection, moved);
}

export function remove() {
  if (state.selection?.kind === "label") edit([[labelOf(state.selection), null]]);
}

on("labels", () => {
  if (state.selection?.kind === "label" && !exists(state.selection)) update({ selection: null });
});
