// Finding frames by their own times, which need not be evenly spaced.

import { get } from "./api.js";
import { clamp, firstWhere } from "./lane.js";
import { pieceAt } from "./previews.js";

const PIECES_KEPT = 50;
const fetched = new Map();

function edgesIn(video, number) {
  const key = `${number} ${video.name}`;
  if (!fetched.has(key)) {
    if (fetched.size >= PIECES_KEPT) fetched.delete(fetched.keys().next().value);
    const asking = get("frames", { video: video.name, number });
    asking.catch(() => fetched.delete(key));
    fetched.set(key, asking);
  }
  return fetched.get(key);
}

// Far less than a frame, and more than times are rounded by.
export const nudge = (video) => Math.min(0.1 / video.rate, 0.002);

// The start and end of the frame that is on show at `time`.
export async function frameAt(video, time) {
  const edges = await edgesIn(video, pieceAt(video, time));
  const after = firstWhere(edges, (edge) => edge > time);
  const index = clamp(after, 1, edges.length - 1);
  return { start: edges[index - 1], end: edges[index] };
}

// The same without asking, if frames are evenly spaced.
export function usualFrameAt({ rate, duration }, time) {
  const number = clamp(Math.floor(time * rate + 1e-4), 0, Math.ceil(duration * rate - 1e-3) - 1);
  return { start: number / rate, end: Math.min((number + 1) / rate, duration) };
}

export const nearestEdge = ({ rate, duration }, time) =>
  clamp(Math.round(time * rate) / rate, 0, duration);
