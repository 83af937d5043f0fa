// biome-ignore lint/suspicious/noRedundantUseStrict: it is joined into a script, and is no module.
"use strict";

// Only one page of blocks is in the document, and a lane is one path, so any number of events fits.
const LANES_PER_PAGE = 48;
const TRACK_UNITS = 1000;
const NARROWEST_MARK = 2;
const ZOOM_STEP = 3;
const CLOSEST_VIEW_SECONDS = 5;
const MOST_TICKS = 8;
const TICK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600];

const byId = (id) => document.getElementById(id);
const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

const blocks = JSON.parse(byId("blocks").textContent);
for (const block of blocks) {
  block.extent ??= [block.known[0]?.[0] ?? 0, block.known.at(-1)?.[1] ?? 1];
  [block.from, block.to] = block.extent;
  if (!block.lanes.length) block.lanes.push({ label: "no events", side: "", spans: [], wrong: [] });
}
let pages = [];
let pageNumber = 0;

function clockText(seconds) {
  const padded = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  const hours = Math.floor(seconds / 3600);
  const head = hours ? `${hours}:${padded(seconds / 60)}` : Math.floor(seconds / 60);
  return `${head}:${padded(seconds)}`;
}

const momentText = (seconds) => `${clockText(seconds)}.${Math.floor(10 * seconds) % 10}`;
const place = (block, seconds) => (TRACK_UNITS * (seconds - block.from)) / (block.to - block.from);

function outline(block, spans) {
  const boxes = new Set(); // Events that fall on the same pixels are drawn once.
  for (const [start, end] of spans) {
    if (end <= block.from || start >= block.to) continue;
    const left = Math.round(clamp(place(block, start), 0, TRACK_UNITS - NARROWEST_MARK));
    const right = Math.round(clamp(place(block, end), left + NARROWEST_MARK, TRACK_UNITS));
    boxes.add(`M${left} 0.7H${right}V9.3H${left}Z`);
  }
  return [...boxes].join("");
}

function unknownSpans(block) {
  const edges = [block.extent[0], ...block.known.flat(), block.extent[1]];
  const gaps = edges.flatMap((edge, index) => (index % 2 ? [[edges[index - 1], edge]] : []));
  return gaps.filter(([start, end]) => end - start > 0.002);
}

function drawAxis(block) {
  const least = (block.to - block.from) / (innerWidth < 700 ? MOST_TICKS / 2 : MOST_TICKS);
  const step = TICK_STEPS.find((seconds) => seconds >= least) ?? 86400 * Math.ceil(least / 86400);
  const axis = block.element.querySelector(".axis");
  axis.replaceChildren();
  for (let time = Math.ceil(block.from / step) * step; time < block.to - least / 2; time += step) {
    const tick = axis.appendChild(document.createElement("span"));
    tick.textContent = clockText(time);
    tick.style.left = `${(100 * place(block, time)) / TRACK_UNITS}%`;
  }
}

function draw(block) {
  const unknown = outline(block, unknownSpans(block));
  block.element.querySelectorAll(".track").forEach((track, number) => {
    const { spans, wrong } = block.lanes[number];
    const mistaken = wrong.map((index) => spans[index]);
    track.querySelector(".unknown").setAttribute("d", unknown);
    track.querySelector(".marks").setAttribute("d", outline(block, spans));
    track.querySelector(".mistaken").setAttribute("d", outline(block, mistaken));
    track.querySelector(".playhead").setAttribute("d", "");
  });
  drawAxis(block);
  const spare = block.extent[1] - block.extent[0] - (block.to - block.from);
  const pan = block.element.querySelector(".pan");
  pan.hidden = block.element.querySelector(".zoom-out").disabled = spare < 1e-6;
  pan.value = pan.hidden ? 0 : (block.from - block.extent[0]) / spare;
}

function look(block, middle, seconds) {
  const [start, end] = block.extent;
  const width = Math.min(Math.max(seconds, CLOSEST_VIEW_SECONDS), end - start);
  block.from = clamp(middle - width / 2, start, end - width);
  block.to = block.from + width;
  draw(block);
}

// The event under the pointer, or else the moment there.
function pointedAt(block, lane, { currentTarget, clientX }) {
  const { left, width } = currentTarget.getBoundingClientRect();
  const secondsPerPixel = (block.to - block.from) / width;
  const time = block.from + (clientX - left) * secondsPerPixel;
  const near = (reach) =>
    lane.spans.find(([start, end]) => start - reach <= time && time < end + reach);
  return near(0) ?? near(3 * secondsPerPixel) ?? [time];
}

function buildLane(block, lane) {
  const element = fromTemplate("lane-template");
  const track = element.querySelector(".track");
  element.className = `lane ${lane.side}`;
  element.style.setProperty("--colour", lane.colour);
  element.querySelector(".label").textContent = element.querySelector(".label").title = lane.label;
  element.querySelector(".side").textContent = lane.side;
  track.ariaLabel = `${lane.label} ${lane.side}: ${lane.spans.length}`;
  track.addEventListener("mousemove", (event) => {
    element.title = pointedAt(block, lane, event).map(momentText).join(" to ");
  });
  track.addEventListener("click", (event) => {
    const [start, end] = pointedAt(block, lane, event);
    document.dispatchEvent(new CustomEvent("choose", { detail: { block, start, end } }));
  });
  return element;
}

function build(block) {
  const element = fromTemplate("block-template");
  const part = (name) => element.querySelector(`.${name}`);
  const zoom = (factor) =>
    look(block, (block.from + block.to) / 2, (block.to - block.from) * factor);
  part("name").textContent = part("name").title = block.name;
  part("about").textContent = block.about;
  part("axis").before(...block.lanes.map((lane) => buildLane(block, lane)));
  part("zoom-in").addEventListener("click", () => zoom(1 / ZOOM_STEP));
  part("zoom-out").addEventListener("click", () => zoom(ZOOM_STEP));
  part("pan").addEventListener("input", ({ target }) => {
    const [[start, end], width] = [block.extent, block.to - block.from];
    look(block, start + width / 2 + target.valueAsNumber * (end - start - width), width);
  });
  block.element = element;
  draw(block);
  return element;
}

function showPage(number) {
  pageNumber = number;
  const shown = pages[number];
  const before = pages.slice(0, number).flat().length;
  const range = `${before + 1} to ${before + shown.length} of ${pages.flat().length}`;
  byId("ethograms").replaceChildren(...shown.map((block) => block.element ?? build(block)));
  byId("page-place").textContent = shown.length ? range : "Nothing matches";
  byId("previous-page").disabled = number === 0;
  byId("next-page").disabled = number === pages.length - 1;
}

function paginate() {
  const query = byId("find-video").value.trim().toLowerCase();
  let lanes = 0;
  pages = [[]];
  for (const block of blocks) {
    const labels = block.lanes.filter((lane) => lane.spans.length).map((lane) => lane.label);
    if (![block.name, block.about, ...labels].join("\n").toLowerCase().includes(query)) continue;
    if (lanes >= LANES_PER_PAGE) {
      pages.push([]);
      lanes = 0;
    }
    pages.at(-1).push(block);
    lanes += block.lanes.length + 2; // The caption and the axis take room too.
  }
  showPage(0);
}

function reveal(block) {
  if (!pages.some((page) => page.includes(block))) {
    byId("find-video").value = "";
    paginate();
  }
  showPage(pages.findIndex((page) => page.includes(block)));
}

byId("find-video").addEventListener("input", paginate);
byId("previous-page").addEventListener("click", () => showPage(pageNumber - 1));
byId("next-page").addEventListener("click", () => showPage(pageNumber + 1));
paginate();
