// The keys, and the list of them that the page shows.

import { behaviourOfKey, give } from "./behaviours.js";
import { accept, goToSuggestion, reject } from "./deciding.js";
import { byId, element } from "./dom.js";
import { redo, undo } from "./edits.js";
import * as marking from "./marking.js";
import * as moments from "./moments.js";
import * as player from "./player.js";
import { openNeighbour } from "./recordings.js";
import { state, update } from "./state.js";
import { zoomIn, zoomOut } from "./viewport.js";

// What they do, and then for each key its action on the timeline and its action on moments.
const BINDINGS = [
  ["Label with a behaviour, or as nothing (0)", { "1…9": [], 0: [] }],
  ["Play or pause; skip a moment", { Space: [player.togglePlaying, () => moments.moveBy(1)] }],
  [
    "Step a frame; move among moments",
    {
      Left: [() => player.step(-1), () => moments.moveBy(-1)],
      Right: [() => player.step(1), () => moments.moveBy(1)],
    },
  ],
  [
    "Jump a second",
    {
      "Shift+Left": [() => player.seek(player.currentFrame().start - 1)],
      "Shift+Right": [() => player.seek(player.currentFrame().start + 1)],
    },
  ],
  [
    "Play faster or slower",
    {
      Up: [() => player.changeSpeed(1), () => moments.moveBy(-moments.COLUMNS)],
      Down: [() => player.changeSpeed(-1), () => moments.moveBy(moments.COLUMNS)],
    },
  ],
  ["Zoom; so does the wheel, and with Shift it scrolls", { "+": [zoomIn], "-": [zoomOut] }],
  [
    "Move the selection's start or end to this frame",
    { I: [() => marking.moveEdge("start")], O: [() => marking.moveEdge("end")] },
  ],
  ["Accept a suggestion", { Enter: [accept, moments.acceptTile] }],
  ["Reject it: nothing happens here", { X: [reject, moments.rejectTile] }],
  [
    "Next or previous suggestion; next set of moments",
    {
      N: [() => goToSuggestion(1), moments.nextSet],
      P: [() => goToSuggestion(-1)],
    },
  ],
  [
    "Find more like this, or like the label just made",
    { F: [() => moments.findSimilar(state.selection ?? state.lastMarked), moments.findLikeTile] },
  ],
  ["Go to the moments; open one on the timeline", { T: [moments.showMoments, moments.openTile] }],
  ["Delete the label", { Delete: [marking.remove, moments.clearTile] }],
  ["Cancel; leave the moments", { Escape: [marking.cancel, () => update({ view: "timeline" })] }],
  [
    "Previous or next recording",
    { PageUp: [() => openNeighbour(-1)], PageDown: [() => openNeighbour(1)] },
  ],
  ["Undo, redo", { "Ctrl+Z": [undo, undo], "Ctrl+Shift+Z": [redo, redo] }],
  ["Show these keys", { "?": Array(2).fill(() => byId("help").togglePopover()) }],
];
const ACTIONS = new Map(BINDINGS.flatMap(([, keys]) => Object.entries(keys)));
const ALIASES = { " ": "Space", "=": "+", Backspace: "Delete", "Ctrl+Y": "Ctrl+Shift+Z" };
const REPEATING = /Left|Right|Page|^[-+]$/;

function nameOf({ key, code, ctrlKey, metaKey, shiftKey }) {
  const bare = key.length === 1 ? key.toUpperCase() : key.replace("Arrow", "");
  if (ctrlKey || metaKey) return `Ctrl+${shiftKey ? "Shift+" : ""}${bare}`;
  // On some keyboards the digits need Shift.
  if (!shiftKey && /^Digit\d$/.test(code)) return code.at(-1);
  return shiftKey && key.startsWith("Arrow") ? `Shift+${bare}` : bare;
}

function press(event) {
  const { target } = event;
  const isForTarget =
    target.matches("input, select") ||
    (target.matches("button") && [" ", "Enter"].includes(event.key)) ||
    (event.key === "Escape" && document.querySelector(":popover-open"));
  if (isForTarget || event.altKey || !state.place) return;
  const name = ALIASES[nameOf(event)] ?? nameOf(event);
  const behaviour = behaviourOfKey(name.toLowerCase());
  const action = behaviour
    ? () => give(behaviour)
    : ACTIONS.get(name)?.[Number(state.view === "moments")];
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || REPEATING.test(name)) action();
}

for (const [text, keys] of BINDINGS) {
  const caps = Object.keys(keys).flatMap((key) => [element("kbd", {}, key), " "]);
  byId("keys").append(element("dt", {}, ...caps), element("dd", {}, text));
}
addEventListener("keydown", press);
// After a click, Space and Enter are the page's again. A button reached by Tab keeps them.
addEventListener("click", ({ detail, target }) => detail && target.closest("button")?.blur());
