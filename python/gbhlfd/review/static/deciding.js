// Going through the suggestions on the timeline, from one recording to the next.

import { get } from "./api.js";
import { mark } from "./marking.js";
import { complain } from "./notices.js";
import { currentFrame, pause, playSpan } from "./player.js";
import { openPlace } from "./recordings.js";
import { BACKGROUND, state, update } from "./state.js";
import { suggestionsBetween, suggestionsHaveArrived } from "./suggestions.js";
import { reveal } from "./viewport.js";

// Plays the nearest suggestion past `from` in the place on show, and says whether there was one.
function playNearest(from, direction) {
  const order = (a, b) => direction * (a.start - b.start || a.name.localeCompare(b.name));
  const further = suggestionsBetween(0, Infinity).filter((each) => order(each, from) > 0);
  if (!further.length) return false;
  const nearest = further.reduce((best, each) => (order(each, best) < 0 ? each : best));
  update({ selection: { ...nearest, kind: "suggestion" } });
  reveal(nearest);
  playSpan(nearest);
  return true;
}

async function playInFurtherPlace(direction) {
  const here = state.place;
  const numbers = new Map([...state.videos.keys()].map((name, number) => [name, number]));
  const isFurther = ([video, region]) =>
    direction *
      (numbers.get(video) - numbers.get(here.video) ||
        (region > here.region) - (region < here.region)) >
    0;
  const places = (await get("suggested")).filter(isFurther);
  let shown = here;
  for (const [video, region] of direction > 0 ? places : places.reverse()) {
    if (state.place !== shown) return; // The user has gone elsewhere meanwhile.
    openPlace(video, region);
    shown = state.place;
    await suggestionsHaveArrived();
    if (playNearest({ start: -direction * Infinity }, direction)) return;
  }
}

export function goToSuggestion(direction, from = state.selection) {
  const now = from?.kind === "suggestion" ? from : { start: currentFrame().start, name: "" };
  if (!playNearest(now, direction)) playInFurtherPlace(direction).catch(complain);
}

function decide(name) {
  const decided = state.selection;
  pause();
  mark(name);
  if (decided.kind === "suggestion") goToSuggestion(1, decided);
}

export const accept = () => state.selection?.kind === "suggestion" && decide(state.selection.name);

export const reject = () => state.selection && decide(BACKGROUND);
