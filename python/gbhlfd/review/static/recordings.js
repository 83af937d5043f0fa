// The list of recordings, and choosing the one on show and its region.

import { button, byId, element } from "./dom.js";
import { allLanes, labelledRegions } from "./labels.js";
import { endMarks } from "./marking.js";
import { BACKGROUND, currentVideo, on, state, update } from "./state.js";
import { reveal } from "./viewport.js";
import { clock, counted } from "./wording.js";

const entries = new Map();

// Those that are drawn, and those that only the labels name.
function regionsOf({ name, regions }) {
  const drawn = regions.length ? regions.map(([region]) => region) : [""];
  return [...new Set([...drawn, ...labelledRegions(name)])];
}

export function openPlace(video, wantedRegion = state.place?.region) {
  const regions = regionsOf(state.videos.get(video));
  const place = { video, region: regions.includes(wantedRegion) ? wantedRegion : regions[0] };
  const isSameVideo = video === state.place?.video;
  if (isSameVideo && place.region === state.place.region) return update({ place });
  endMarks();
  update({ place, time: isSameVideo ? state.time : 0, selection: null, marks: state.marks });
}

export function openNeighbour(direction) {
  const names = [...entries].filter(([, { item }]) => !item.hidden).map(([name]) => name);
  const name = names[names.indexOf(state.place.video) + direction];
  if (name !== undefined) openPlace(name);
}

function list() {
  entries.clear();
  for (const video of state.videos.values()) {
    const count = element("span", { className: "count small" });
    const onclick = () => {
      update({ view: "timeline" });
      openPlace(video.name);
    };
    const entry = button(
      { className: "entry", title: video.complaint ?? video.title, onclick },
      element("span", { className: "clipped" }, video.title),
      count,
      element(
        "span",
        { className: video.problem ? "problem small" : "muted small" },
        video.problem ?? clock(video.duration),
      ),
    );
    entries.set(video.name, { item: element("li", {}, entry), entry, count });
  }
  byId("recordings").replaceChildren(...[...entries.values()].map(({ item }) => item));
  const seconds = [...state.videos.values()].reduce((sum, { duration }) => sum + duration, 0);
  byId("recording-count").textContent = `${entries.size} · ${clock(seconds)}`;
  filter();
  openPlace(state.videos.has(state.place?.video) ? state.place.video : entries.keys().next().value);
  showCounts();
}

function filter() {
  const query = byId("find-recording").value.trim().toLowerCase();
  for (const [name, { item }] of entries) {
    item.hidden = !state.videos.get(name).title.toLowerCase().includes(query);
  }
}

function showCounts() {
  for (const [video, { count }] of entries) {
    const lanes = allLanes(video).filter(([name]) => name !== BACKGROUND);
    const labels = lanes.reduce((sum, [, lane]) => sum + lane.spans.length, 0);
    const title = counted(labels, "label");
    if (count.title !== title) Object.assign(count, { title, textContent: labels || "" });
  }
}

function showRegions() {
  if (!state.place) return;
  const regions = regionsOf(currentVideo());
  // New regions have taken over its labels.
  if (!regions.includes(state.place.region)) return openPlace(state.place.video);
  const option = (value) =>
    element("option", { value, selected: value === state.place.region }, value || "Whole picture");
  byId("region").replaceChildren(...regions.map(option));
  byId("region").hidden = regions.length === 1 && !regions[0];
}

on("videos", list);
on("lastUndone", () => {
  if (state.view !== "timeline") return;
  openPlace(state.lastUndone.video, state.lastUndone.region);
  reveal(state.lastUndone);
});
on("labels", showCounts);
on("place labels", showRegions);
on("place", () => {
  for (const [name, { entry }] of entries) entry.ariaCurrent = name === state.place.video;
  entries.get(state.place.video).item.scrollIntoView({ block: "nearest" });
  byId("now-showing").textContent = currentVideo().title;
});
byId("find-recording").addEventListener("input", filter);
byId("region").addEventListener("change", ({ target }) => {
  openPlace(state.place.video, target.value);
  target.blur();
});
