// The bar under the timeline, which says what is selected and offers what can be done with it.

import { accept, goToSuggestion, reject } from "./deciding.js";
import { byId, onClicks } from "./dom.js";
import { edit } from "./edits.js";
import { labelOf } from "./labels.js";
import { remove } from "./marking.js";
import { on, state, titleOf } from "./state.js";
import { suggestionsBetween } from "./suggestions.js";
import { viewport } from "./viewport.js";
import { counted, spanText } from "./wording.js";

const inView = () =>
  suggestionsBetween(viewport.from, viewport.to).filter(
    ({ start, end }) => viewport.from <= start && end <= viewport.to + 1e-6,
  );

function describe(selection) {
  if (state.marks.size) {
    const names = [...state.marks.keys()].map(titleOf).join(", ");
    return `Marking ${names}. Press its key again at the last frame, or Esc to cancel.`;
  }
  if (!state.behaviours.size && !selection) return "Add a behaviour on the left to begin.";
  if (!selection)
    return "Press a behaviour's key where it starts and again where it ends, or drag over a lane.";
  const { kind, name, score } = selection;
  if (kind === "range") return `${spanText(selection)}. Press a behaviour's key to label it.`;
  const scored = score === null ? "" : ` (${score?.toFixed(2)})`;
  return kind === "label"
    ? `${titleOf(name)}, ${spanText(selection)}`
    : `Suggested ${name}${scored}, ${spanText(selection)}`;
}

function showSelection() {
  const { selection } = state;
  const kind = selection?.kind;
  const hasSuggestions = !selection && suggestionsBetween(viewport.from, viewport.to).length > 0;
  byId("selection-text").textContent = describe(selection);
  byId("selection-text").className = `clipped${selection || state.marks.size ? "" : " muted"}`;
  byId("accept").hidden = kind !== "suggestion";
  byId("reject").hidden = !selection || kind === "label";
  byId("remove").hidden = kind !== "label";
  byId("find-similar").hidden = !selection;
  byId("accept-in-view").hidden = !hasSuggestions;
  byId("next-suggestion").hidden = !state.learning.round && !state.hasTimeline;
}

onClicks({
  accept,
  reject,
  remove,
  "next-suggestion": () => goToSuggestion(1),
  "accept-in-view": () => edit(inView().map((each) => [null, labelOf(each)])),
});
byId("accept-in-view").addEventListener("pointerenter", ({ target }) => {
  target.title = `Makes labels of ${counted(inView().length, "suggestion")}`;
});
on("selection marks suggestions viewport behaviours learning", showSelection);
