// Regions and masks: showing them on the picture, and drawing new ones.

import { button, byId, element, followDrag, onClicks, shape } from "./dom.js";
import { startJob } from "./jobs.js";
import { clamp } from "./lane.js";
import { complain } from "./notices.js";
import { togglePlaying } from "./player.js";
import { currentVideo, on, state } from "./state.js";

const SMALLEST_SIDE = 4;
const AREA_PATTERN = String.raw`\s*\d+(\s*,\s*\d+){3}\s*`;

const overlay = byId("overlay");
// While they are edited: { video, regions, masks }, as the server spells them.
let draft = null;
let isDrawingMasks = false;

const outline = ([x, y, width, height]) => `M${x} ${y}h${width}v${height}h${-width}z`;

function draw() {
  const [width, height] = currentVideo().size;
  const { regions, masks } = draft ?? currentVideo();
  overlay.setAttribute("viewBox", `0 0 ${width} ${height}`);
  overlay.classList.toggle("editing", draft !== null);
  const shades = masks.map((mask) => {
    const transform = mask.width
      ? `scale(${width / mask.width} ${height / mask.height})`
      : "scale(1)";
    return shape("path", { class: "mask", d: mask.rectangles.map(outline).join(""), transform });
  });
  const size = height / 28;
  const frames = regions.flatMap(([name, area]) => [
    shape("path", {
      class: draft || name === state.place.region ? "current" : "",
      d: outline(area),
    }),
    shape("text", { x: area[0] + size / 3, y: area[1] + 1.2 * size, "font-size": size }, name),
  ]);
  overlay.replaceChildren(...shades, ...frames);
}

function field(value, ariaLabel, change, rules = {}) {
  const oninput = ({ target }) => {
    if (target.validity.valid) change(target.value);
    draw();
  };
  return element("input", { value, ariaLabel, oninput, ...rules });
}

function areaField(area) {
  const change = (text) => area.splice(0, 4, ...text.split(",").map(Number));
  return field(area.join(","), "x,y,width,height", change, {
    pattern: AREA_PATTERN,
    required: true,
    title: "x,y,width,height",
  });
}

function listAreas() {
  const row = (list, entry, ...parts) => {
    const onclick = () => {
      list.splice(list.indexOf(entry), 1);
      listAreas();
    };
    return element(
      "li",
      { className: "row" },
      ...parts,
      button({ onclick, ariaLabel: "Remove" }, "×"),
    );
  };
  const { regions, masks } = draft;
  byId("areas").replaceChildren(
    ...regions.map((region) => {
      const name = field(region[0], "Name", (text) => region.splice(0, 1, text), {
        maxLength: 200,
      });
      return row(regions, region, name, areaField(region[1]));
    }),
    ...masks.map((mask) =>
      mask.width || mask.rectangles.length !== 1
        ? row(masks, mask, element("span", {}, "Mask from an image"))
        : row(masks, mask, element("span", {}, "Mask"), areaField(mask.rectangles[0])),
    ),
  );
  draw();
}

function pixelAt({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(overlay.getScreenCTM().inverse());
  return [x, y].map((value, axis) => clamp(Math.round(value), 0, currentVideo().size[axis]));
}

function unusedName() {
  let number = 1;
  while (draft.regions.some(([name]) => name === `region ${number}`)) number++;
  return `region ${number}`;
}

function beginArea(event) {
  if (!draft) return togglePlaying();
  const [x, y] = pixelAt(event);
  const area = [x, y, 0, 0];
  const list = isDrawingMasks ? draft.masks : draft.regions;
  list.push(isDrawingMasks ? { rectangles: [area], width: 0, height: 0 } : [unusedName(), area]);
  const move = (now) => {
    const [toX, toY] = pixelAt(now);
    area.splice(0, 4, Math.min(x, toX), Math.min(y, toY), Math.abs(toX - x), Math.abs(toY - y));
    draw();
  };
  followDrag(event, move, () => {
    if (Math.min(area[2], area[3]) < SMALLEST_SIDE) list.pop();
    listAreas();
  });
}

function setEditing(isEditing) {
  const { name, regions, masks } = currentVideo();
  draft = isEditing ? structuredClone({ video: name, regions, masks }) : null;
  byId("view-editor").hidden = !isEditing;
  if (isEditing) listAreas();
  else draw();
}

function chooseTool(isMask) {
  isDrawingMasks = isMask;
  byId("draw-mask").ariaPressed = isMask;
  byId("draw-region").ariaPressed = !isMask;
}

overlay.addEventListener("pointerdown", (event) => event.button === 0 && beginArea(event));
byId("view-editor").addEventListener("submit", (event) => {
  event.preventDefault();
  const isForAll = byId("view-for-all").checked;
  startJob("view", { ...draft, isForAll }).then(() => setEditing(false), complain);
});
onClicks({
  "edit-view": () => setEditing(!draft),
  "close-view-editor": () => setEditing(false),
  "draw-region": () => chooseTool(false),
  "draw-mask": () => chooseTool(true),
});
on("place", () => (draft?.video === state.place.video ? draw() : setEditing(false)));
