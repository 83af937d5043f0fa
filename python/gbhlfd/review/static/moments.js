// The grid of looping previews, each of which is accepted, rejected or skipped with one key.

import { address, get } from "./api.js";
import { byId, element, onClicks } from "./dom.js";
import { allSaved, edit } from "./edits.js";
import { isDecided, keyOf, labelOf, lanesOf } from "./labels.js";
import { clamp } from "./lane.js";
import { playSpan } from "./player.js";
import { openPlace } from "./recordings.js";
import { BACKGROUND, colourOf, on, state, titleOf, update } from "./state.js";
import { reveal } from "./viewport.js";
import { clock, duration } from "./wording.js";

export const COLUMNS = 4;
const TILES = 12;
const ABOUT = {
  queue: "The moments that the learner is least sure of.",
  varied: "A sample of all that happens in the recordings.",
  suggestions: "Events that have been found, and not labelled yet.",
};

let source = null;
let example = null;
let tiles = [];
let current = 0;
let asking = 0;
const skipped = new Set();

// The label that was given to exactly this moment.
function verdictOn(moment) {
  const near = [...lanesOf(moment).values()].flatMap((lane) =>
    lane.between(moment.start, moment.end),
  );
  return near.find(({ start, end }) => start === moment.start && end === moment.end) ?? null;
}

function buildTile(moment, index) {
  const { video, region, start, end } = moment;
  const src = address("media/loop", { video, region, start, end });
  const preview = element("video", {
    src,
    muted: true,
    loop: true,
    autoplay: true,
    playsInline: true,
  });
  const where = [state.videos.get(video).title, region].filter(Boolean).join(" · ");
  const badge = element("span", { className: "badge clipped small" });
  const caption = element(
    "div",
    { className: "row small" },
    element("span", { className: "clipped", title: where }, where),
    element("span", { className: "muted" }, `${clock(start)} · ${duration(end - start)}`),
  );
  const onclick = () => moveTo(index);
  const item = element(
    "li",
    { className: "tile", onclick, ondblclick: openTile },
    preview,
    badge,
    caption,
  );
  return { moment, item, badge, preview };
}

function showTiles() {
  tiles.forEach(({ moment, item, badge }, index) => {
    const verdict = verdictOn(moment);
    item.ariaCurrent = index === current;
    item.classList.toggle("decided", verdict !== null);
    item.style.setProperty("--colour", colourOf((verdict ?? moment).name));
    badge.textContent = verdict ? titleOf(verdict.name) : moment.name && `${moment.name}?`;
    badge.hidden = !badge.textContent;
  });
  for (const each of byId("verdicts").querySelectorAll("button")) each.disabled = !tiles.length;
  byId("accept-tile").disabled = !tiles[current]?.moment.name;
}

function setTiles(moments, note) {
  for (const { preview } of tiles) {
    preview.removeAttribute("src"); // Or it would go on decoding until it is collected.
    preview.load();
  }
  [tiles, current] = [moments.map(buildTile), 0];
  byId("tiles").replaceChildren(...tiles.map(({ item }) => item));
  byId("tiles").hidden = !tiles.length;
  byId("moments-note").hidden = tiles.length > 0;
  byId("moments-note").textContent = note;
  showTiles();
}

// Asks for ever more, until enough of them are neither labelled nor skipped.
async function openMoments(kind) {
  const like = kind === "similar" ? example : {};
  for (let count = 2 * TILES; ; count *= 4) {
    const found = await get("moments", { ...like, kind, count });
    const named = found.map((moment) => ({ ...moment, name: like.name ?? moment.name }));
    const open = named.filter(
      (moment) => moment.isShown && !isDecided(moment) && !skipped.has(keyOf(moment)),
    );
    if (open.length >= TILES || found.length < count) return open.slice(0, TILES);
  }
}

async function fill() {
  const turn = ++asking;
  for (const each of byId("sources").children) each.ariaPressed = each.value === source;
  const like =
    example && `Like ${state.videos.get(example.video).title} at ${clock(example.start)}.`;
  byId("moments-about").textContent = ABOUT[source] ?? like;
  setTiles([], source === "queue" ? "Learning from your labels…" : "Looking…");
  try {
    // The learner must know of the last decisions.
    await allSaved();
    const moments = await openMoments(source);
    const reason =
      (source === "queue" && state.learning.note) ||
      "There are no more. Choose a tab to start it again.";
    if (turn === asking) setTiles(moments, reason);
  } catch (error) {
    if (turn === asking) setTiles([], error.message);
  }
}

function showSource(kind) {
  source = kind;
  skipped.clear();
  update({ view: "moments" });
  fill();
}

export function showMoments() {
  if (source) return update({ view: "moments" });
  showSource(state.hasTimeline ? "suggestions" : state.learning.round ? "queue" : "varied");
}

export function findSimilar(moment) {
  if (!moment) return;
  const isBehaviour = moment.name && moment.name !== BACKGROUND;
  example = labelOf({ ...moment, name: isBehaviour ? moment.name : "" });
  showSource("similar");
}

export function nextSet() {
  for (const { moment } of tiles) if (!verdictOn(moment)) skipped.add(keyOf(moment));
  fill();
}

function moveTo(index) {
  current = clamp(index, 0, tiles.length - 1);
  showTiles();
}

export const moveBy = (steps) =>
  steps === 1 && current === tiles.length - 1 ? nextSet() : moveTo(current + steps);

export function labelTile(name) {
  if (!tiles.length || !name) return;
  const { moment } = tiles[current];
  edit([[verdictOn(moment), labelOf({ ...moment, name })]]);
  moveBy(1);
}

export const acceptTile = () => labelTile(tiles[current]?.moment.name);
export const rejectTile = () => labelTile(BACKGROUND);

export function clearTile() {
  const verdict = tiles.length && verdictOn(tiles[current].moment);
  if (verdict) edit([[verdict, null]]);
}

export function findLikeTile() {
  if (tiles.length) findSimilar(verdictOn(tiles[current].moment) ?? tiles[current].moment);
}

export function openTile() {
  if (!tiles.length) return;
  const { moment } = tiles[current];
  const verdict = verdictOn(moment);
  update({ view: "timeline" });
  openPlace(moment.video, moment.region);
  const kind = verdict ? "label" : moment.name ? "suggestion" : "range";
  update({ selection: { ...(verdict ?? moment), kind } });
  reveal(moment);
  playSpan(moment);
}

for (const each of byId("sources").children)
  each.addEventListener("click", () => showSource(each.value));
onClicks({
  "show-moments": showMoments,
  "show-timeline": () => update({ view: "timeline" }),
  "find-similar": () => findSimilar(state.selection),
  "more-moments": nextSet,
  "accept-tile": acceptTile,
  "reject-tile": rejectTile,
  "find-like-tile": findLikeTile,
  "open-tile": openTile,
});
on("labels behaviours", showTiles);
on("view", () => {
  for (const name of ["timeline", "moments"]) {
    byId(`${name}-view`).hidden = state.view !== name;
    byId(`show-${name}`).ariaPressed = state.view === name;
  }
  byId("sources").querySelector("[value=similar]").disabled = !example;
  for (const { preview } of tiles) {
    if (state.view === "moments") preview.play().catch(() => {});
    else preview.pause();
  }
});
