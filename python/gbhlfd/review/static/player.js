// The player and its buttons.

import { address, get } from "./api.js";
import { byId, element, onClicks } from "./dom.js";
import { frameAt, nudge, usualFrameAt } from "./frames.js";
import { clamp } from "./lane.js";
import { complain } from "./notices.js";
import { playPreviews } from "./previews.js";
import { currentVideo, on, state, update } from "./state.js";
import { clock } from "./wording.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 1.5, 2, 4, 8, 16];

const player = byId("player");
let loading = new AbortController();
let loadedName = null;
let steppedTo = null;
let stepping = Promise.resolve();
let stopAt = Infinity;

function explain(text) {
  byId("player-note").textContent = text;
  byId("player-note").hidden = !text;
}

async function load(video, signal) {
  explain(video.complaint ?? "");
  player.removeAttribute("src");
  player.load();
  if (video.complaint) return;
  const { isDirect } = await get("playback", { video: video.name });
  if (signal.aborted) return;
  if (isDirect) {
    player.src = address("media/file", { video: video.name });
    player.currentTime = state.time;
    // This browser may know fewer formats than most.
    await new Promise((resolve) => player.addEventListener("error", resolve, { signal }));
  }
  const feeding = playPreviews(player, video, signal);
  player.currentTime = state.time;
  await feeding;
}

function showPlace() {
  const video = currentVideo();
  const name = `${video.complaint} ${video.name}`;
  if (name === loadedName) return;
  loadedName = name;
  steppedTo = null;
  loading.abort();
  loading = new AbortController();
  const { signal } = loading;
  byId("length").textContent = `/ ${clock(video.duration)}`;
  load(video, signal).catch((error) => {
    if (signal.aborted) return;
    explain(`${error.message} Click the timeline to try again.`);
    loadedName = null;
  });
}

// The frame on show.
export function currentFrame() {
  const isStill = steppedTo && steppedTo.start <= state.time && state.time < steppedTo.end;
  return isStill ? steppedTo : usualFrameAt(currentVideo(), state.time);
}

export function seek(seconds) {
  const video = currentVideo();
  stopAt = Infinity;
  update({ time: clamp(seconds + nudge(video), 0, video.duration - nudge(video)) });
  player.currentTime = state.time;
  showPlace();
}

export function step(direction) {
  pause();
  const video = currentVideo();
  const stepOnce = async () => {
    const { start, end } = await frameAt(video, state.time);
    const frame = await frameAt(video, direction > 0 ? end + nudge(video) : start - nudge(video));
    if (video.name !== state.place.video) return;
    steppedTo = frame;
    seek(frame.start);
  };
  stepping = stepping.then(stepOnce).catch(complain);
}

// A browser refuses to play while the video is being changed, which is no fault.
const play = () => player.play().catch(() => {});

export function pause() {
  if (player.paused) return;
  player.pause();
  followPlayback();
}

export function togglePlaying() {
  stopAt = Infinity;
  if (!player.paused) return pause();
  update({ selection: null });
  play();
}

export function playSpan({ start, end }) {
  seek(start);
  stopAt = end;
  play();
}

export function changeSpeed(steps) {
  const choice = byId("speed");
  choice.selectedIndex = clamp(choice.selectedIndex + steps, 0, SPEEDS.length - 1);
  player.playbackRate = SPEEDS[choice.selectedIndex];
  player.defaultPlaybackRate = player.playbackRate;
}

function followPlayback() {
  if (!player.readyState) return;
  update({ time: Math.min(player.currentTime, currentVideo().duration) });
  if (state.time >= stopAt) {
    player.pause();
    seek(stopAt - 2 * nudge(currentVideo()));
  }
}

function animate() {
  if (player.paused) return;
  followPlayback();
  requestAnimationFrame(animate);
}

byId("speed").append(
  ...SPEEDS.map((speed) => element("option", { selected: speed === 1 }, `${speed}×`)),
);
byId("speed").addEventListener("change", ({ target }) => {
  changeSpeed(0);
  target.blur();
});
for (const type of ["play", "pause", "emptied"]) {
  player.addEventListener(type, () => byId("play").classList.toggle("playing", !player.paused));
}
player.addEventListener("play", animate);
player.addEventListener("ended", followPlayback);
onClicks({ play: togglePlaying, "step-back": () => step(-1), "step-on": () => step(1) });
on("place", showPlace);
on("view", pause);
on("time place", () => {
  byId("clock").textContent = clock(currentFrame().start, 3);
});
