// Editing labels, with undo. An edit waits in `unsaved` until the server has it on disk.

import { byId, element, onClicks } from "./dom.js";
import { applyChanges, exists, keyOf } from "./labels.js";
import { announce, state, update } from "./state.js";

const PATIENCE_MILLISECONDS = 10_000;
const PAUSE_MILLISECONDS = 30;

export const unsaved = [];
const done = [];
const undone = [];

const inverse = (changes) => changes.map(([old, made]) => [made, old]).reverse();

function send(changes) {
  unsaved.push(changes);
  applyChanges(changes);
  showHistory();
  announce("edit");
}

function showHistory() {
  byId("undo").disabled = !done.length;
  byId("redo").disabled = !undone.length;
}

export function edit(wanted) {
  // Undo must not take away a label that was there before.
  const changes = wanted
    .filter(([old, made]) => !(old && made && keyOf(old) === keyOf(made)))
    .map(([old, made]) => [old, made && !exists(made) ? made : null])
    .filter(([old, made]) => old || made);
  if (!changes.length) return;
  done.push(changes);
  undone.length = 0;
  send(changes);
}

// For what reads the sheet, and must find there all that the page shows.
export async function allSaved() {
  for (let waited = 0; unsaved.length; waited += PAUSE_MILLISECONDS) {
    if (waited > PATIENCE_MILLISECONDS) throw new Error("Some edits are not saved yet.");
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
  }
}

// In case the server has gone for good. `gbhlfd review --labels` reads the file.
export function downloadUnsaved() {
  const labels = new Map(unsaved.flat().map(([, made]) => [made && keyOf(made), made]));
  const events = [...labels.values()]
    .filter((label) => label && exists(label))
    .map(({ video, name, ...rest }) => ({
      path: state.videos.get(video).path,
      label: name,
      ...rest,
      watched: [rest.start, rest.end],
    }));
  const href = URL.createObjectURL(new Blob([JSON.stringify(events, null, 2)]));
  element("a", { href, download: "unsaved-labels.json" }).click();
}

// For an edit that the server refused.
export function forget(changes) {
  if (done.includes(changes)) done.splice(done.indexOf(changes), 1);
  showHistory();
}

function moveBack(from, to) {
  if (!from.length) return;
  to.push(inverse(from.pop()));
  send(to.at(-1));
  const [[old, made], ...others] = to.at(-1);
  update(others.length ? { selection: null } : { selection: null, lastUndone: made ?? old });
}

export const undo = () => moveBack(done, undone);
export const redo = () => moveBack(undone, done);

onClicks({ undo, redo });
addEventListener("beforeunload", (event) => unsaved.length && event.preventDefault());
