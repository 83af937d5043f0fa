// What the parts of the page share. Whoever changes a field announces it under the field's name.

export const BACKGROUND = "background";

export const state = {
  videos: new Map(),
  // Names in order, each with its colour and key.
  behaviours: new Map(),
  // The recording and the region on show: { video, region }.
  place: null,
  time: 0,
  // { kind: "label", "suggestion" or "range", video, region, name, start, end }, or null.
  selection: null,
  // Where each behaviour began whose key has been pressed once.
  marks: new Map(),
  // The label that a behaviour's key made last on the timeline.
  lastMarked: null,
  learning: { round: 0, figures: [] },
  // A label that undo or redo has just changed.
  lastUndone: null,
  hasTimeline: false,
  view: "timeline",
};

const events = new EventTarget();

export const announce = (topic) => events.dispatchEvent(new Event(topic));

export function on(topics, listener) {
  for (const topic of topics.split(" ")) events.addEventListener(topic, () => listener());
}

export function update(fields) {
  Object.assign(state, fields);
  Object.keys(fields).forEach(announce);
}

export const currentVideo = () => state.videos.get(state.place.video);

export const colourOf = (name) => state.behaviours.get(name)?.colour ?? "#7b8594";

export const titleOf = (name) => (name === BACKGROUND ? "Nothing happens" : name);
