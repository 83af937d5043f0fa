// The project's labels as the page shows them: those on disk, with the edits on their way there.

import { Lane, lanesByName, NO_SPANS } from "./lane.js";
import { announce, BACKGROUND } from "./state.js";

// By video, then region, then name.
let places = new Map();

const rounded = (seconds) => Number(seconds.toFixed(6));

export const labelOf = ({ video, region, name, start, end }) => ({
  video,
  region,
  name,
  start: rounded(start),
  end: rounded(end),
});

export const keyOf = ({ video, region, name, start, end }) =>
  JSON.stringify([video, region, name, start, end]);

export const lanesOf = ({ video, region }) => places.get(video)?.get(region) ?? new Map();

export const laneOf = (place, name) => lanesOf(place).get(name) ?? NO_SPANS;

export const labelledRegions = (video) =>
  [...(places.get(video) ?? [])]
    .filter(([, lanes]) => [...lanes.values()].some((lane) => lane.spans.length))
    .map(([region]) => region);

export const exists = (label) =>
  laneOf(label, label.name)
    .between(label.start, label.end)
    .some(({ start, end }) => start === label.start && end === label.end);

// Each as [name, lane], of one video or of all.
export function allLanes(video) {
  const videos = video === undefined ? [...places.values()] : [places.get(video) ?? new Map()];
  return videos.flatMap((regions) => [...regions.values()].flatMap((lanes) => [...lanes]));
}

// `listed` has a [video, region, rows] for each place, and a row is [name, start, end].
export function replaceLabels(listed, changes) {
  places = new Map();
  for (const [video, region, rows] of listed) {
    const labels = rows.map(([name, start, end]) => ({ video, region, name, start, end }));
    if (!places.has(video)) places.set(video, new Map());
    places.get(video).set(region, lanesByName(labels));
  }
  applyChanges(changes);
}

// Each change is [old, new], and either may be null.
export function applyChanges(changes) {
  const touched = new Map();
  const spansBeside = (label) => {
    const { video, region, name } = label;
    const key = JSON.stringify([video, region, name]);
    if (!touched.has(key)) touched.set(key, { label, gone: new Map(), added: new Map() });
    return touched.get(key);
  };
  for (const [old, made] of changes) {
    for (const label of [old, made].filter(Boolean)) {
      const { gone, added } = spansBeside(label);
      gone.set(label.start, (gone.get(label.start) ?? new Set()).add(label.end));
      if (label === made) added.set(keyOf(label), label);
      else added.delete(keyOf(label));
    }
  }
  for (const { label, gone, added } of touched.values()) {
    const { video, region, name } = label;
    const kept = laneOf(label, name).spans.filter(({ start, end }) => !gone.get(start)?.has(end));
    if (!places.has(video)) places.set(video, new Map());
    const lanes = lanesOf(label).set(name, new Lane([...kept, ...added.values()]));
    places.get(video).set(region, lanes);
  }
  announce("labels");
}

// Whether the labels already answer for a moment. A model's timeline may have several behaviours
// at once, so there the label of another is no answer, unless it was given to this very moment.
export function isDecided(moment) {
  const { start, end, name, isFromTimeline } = moment;
  const parts = [];
  for (const [own, lane] of lanesOf(moment)) {
    const isAnswer = !isFromTimeline || own === name || own === BACKGROUND;
    for (const label of lane.between(start, end)) {
      if (label.start === start && label.end === end) return true;
      if (isAnswer)
        parts.push({ start: Math.max(label.start, start), end: Math.min(label.end, end) });
    }
  }
  return parts.length > 0 && new Lane(parts).seconds >= (end - start) / 2;
}
