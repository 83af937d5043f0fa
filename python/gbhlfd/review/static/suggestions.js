// What the learner, or a model's timeline, says of the place on show.

import { address, get, request } from "./api.js";
import { isDecided } from "./labels.js";
import { lanesByName, NO_SPANS } from "./lane.js";
import { complain } from "./notices.js";
import { announce, currentVideo, on, state } from "./state.js";

let offered = [];
let lanes = new Map();
let curves = new Map();
let asked = "";
let arrival = null;

export const suggestionsHaveArrived = () => arrival;

export const suggestionsOf = (name) => lanes.get(name) ?? NO_SPANS;

export const suggestionsBetween = (from, to) =>
  [...lanes.values()].flatMap((lane) => lane.between(from, to));

// { step, levels }. `levels[0]` has a score from 0 to 255 for each step of time, and each further
// level has the greater of every two, so a short peak shows at any zoom.
export const curveOf = (name) => curves.get(name);

function levelsOf(scores) {
  const levels = [scores];
  while (levels.at(-1).length > 1) {
    const finer = levels.at(-1);
    const level = new Uint8Array(Math.ceil(finer.length / 2));
    for (let at = 0; at < level.length; at++)
      level[at] = Math.max(finer[2 * at], finer[2 * at + 1] ?? 0);
    levels.push(level);
  }
  return levels;
}

// They come as a line of JSON, and then the scores of one behaviour after another.
async function fetchCurves(place) {
  const bytes = new Uint8Array(await (await request(address("api/curves", place))).arrayBuffer());
  const first = bytes.indexOf("\n".charCodeAt(0)) + 1;
  const { names, step } = JSON.parse(new TextDecoder().decode(bytes.subarray(0, first)));
  const length = (bytes.length - first) / names.length;
  const scoresOf = (index) => bytes.subarray(first + index * length, first + (index + 1) * length);
  return new Map(names.map((name, index) => [name, { step, levels: levelsOf(scoresOf(index)) }]));
}

function keepOpenOnes() {
  lanes = lanesByName(offered.filter((each) => !isDecided(each)));
  announce("suggestions");
}

async function fetchSuggestions(place, question) {
  const [{ rows }, fetched] = await Promise.all([get("suggestions", place), fetchCurves(place)]);
  if (question !== asked) return;
  offered = rows.map(([name, start, end, score, isFromTimeline]) => ({
    video: place.video,
    region: place.region,
    name,
    start,
    end,
    score,
    isFromTimeline,
  }));
  curves = fetched;
  keepOpenOnes();
}

on("place", () => {
  if (asked && JSON.stringify(JSON.parse(asked)[0]) === JSON.stringify(state.place)) return;
  [offered, curves] = [[], new Map()];
  keepOpenOnes();
});
on("place learning", () => {
  const question = JSON.stringify([state.place, state.learning.round]);
  if (!state.place || question === asked) return;
  asked = question;
  if (!currentVideo().complaint) arrival = fetchSuggestions(state.place, question).catch(complain);
});
on("labels", keepOpenOnes);
