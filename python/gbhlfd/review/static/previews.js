// Playing what the browser cannot. The server encodes short pieces, and each is placed at its own
// time, so the player's clock is the recording's.

import { address, request } from "./api.js";

const TYPE = 'video/mp4; codecs="avc1.42C029"';
const PIECES_KEPT = 12;

const next = (target, type) =>
  new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

export const pieceAt = ({ pieceSeconds, pieces }, time) =>
  Math.max(Math.min(Math.floor(time / pieceSeconds), pieces - 1), 0);

// Feeds `player` until `signal` aborts.
export async function playPreviews(player, video, signal) {
  if (!window.MediaSource?.isTypeSupported(TYPE)) {
    throw new Error("This browser cannot play H.264 video.");
  }
  const source = new MediaSource();
  const url = URL.createObjectURL(source);
  player.src = url;
  await next(source, "sourceopen");
  URL.revokeObjectURL(url);
  source.duration = video.duration;
  const buffer = source.addSourceBuffer(TYPE);
  const loaded = new Set();
  let wake = () => {};
  for (const type of ["seeking", "timeupdate", "loadedmetadata", "play"]) {
    player.addEventListener(type, () => wake(), { signal });
  }

  async function load(number) {
    const piece = address("media/piece", { video: video.name, number });
    const content = await (await request(piece, { signal })).arrayBuffer();
    if (loaded.size >= PIECES_KEPT) {
      const [farthest] = [...loaded].sort((a, b) => Math.abs(b - number) - Math.abs(a - number));
      buffer.remove(farthest * video.pieceSeconds, (farthest + 0.999) * video.pieceSeconds);
      loaded.delete(farthest);
      await next(buffer, "updateend");
    }
    buffer.timestampOffset = number * video.pieceSeconds;
    buffer.appendBuffer(content);
    loaded.add(number);
    await next(buffer, "updateend");
    // Or the player would wait for more after the last frames.
    if (loaded.has(video.pieces - 1) && source.readyState === "open") source.endOfStream();
  }

  while (!signal.aborted) {
    const now = pieceAt(video, player.currentTime);
    const ahead = player.paused ? [0, 1] : [0, 1, 2, 3];
    const wanted = ahead.map((step) => now + step).find((n) => n < video.pieces && !loaded.has(n));
    if (wanted !== undefined) await load(wanted);
    else {
      await new Promise((resolve) => {
        wake = resolve;
      });
    }
  }
}
