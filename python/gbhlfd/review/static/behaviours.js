// The list of behaviours, each with its key, its count and its held-out figure.

import { post } from "./api.js";
import { button, byId, element, shape } from "./dom.js";
import { allSaved, edit } from "./edits.js";
import { allLanes } from "./labels.js";
import { mark } from "./marking.js";
import { labelTile } from "./moments.js";
import { complain } from "./notices.js";
import { announce, BACKGROUND, colourOf, on, state, titleOf } from "./state.js";
import { counted, duration } from "./wording.js";

const KEYS = "123456789qweryuasdghjklzcvbm";
const NOTHING_KEY = "0";
const [CHART_WIDTH, CHART_HEIGHT] = [52, 24];

export const give = (name) => (state.view === "moments" ? labelTile(name) : mark(name));

export function behaviourOfKey(key) {
  if (key === NOTHING_KEY) return BACKGROUND;
  return key.length === 1 ? [...state.behaviours.keys()][KEYS.indexOf(key)] : undefined;
}

// The figure against the number of labels, which levels off when more stop helping.
function chart(history) {
  const [first, last] = [history[0][0], history.at(-1)[0]];
  const points = history.map(([labels, figure]) => [
    (CHART_WIDTH * (labels - first)) / (last - first || 1),
    CHART_HEIGHT * (1 - figure),
  ]);
  return shape(
    "svg",
    { class: "progress" },
    shape("polyline", { points: [points[0], ...points].join(" ") }),
  );
}

async function rename(name) {
  const wanted = prompt(
    `A new name for ${name}. Leave it empty to remove an unused behaviour.`,
    name,
  )?.trim();
  if (wanted === undefined || wanted === name) return;
  const labels = allLanes().flatMap(([own, lane]) => (own === name ? lane.spans : []));
  if (!wanted && labels.length)
    throw new Error(`${name} still has ${counted(labels.length, "label")}.`);
  edit(labels.map((label) => [label, { ...label, name: wanted }]));
  await allSaved();
  await post("rename", { old: name, name: wanted });
  announce("request");
}

function row(name, key, lanes) {
  const own = lanes.filter(([each]) => each === name).map(([, lane]) => lane);
  const count = own.reduce((sum, lane) => sum + lane.spans.length, 0);
  const seconds = own.reduce((sum, lane) => sum + lane.seconds, 0);
  const history = state.learning.figures.find((figure) => figure.name === name)?.history;
  const about = element(
    "span",
    { className: "about muted small" },
    `${counted(count, "label")} · ${duration(seconds)}`,
  );
  const entry = button(
    {
      className: "entry",
      colour: colourOf(name),
      ariaPressed: state.marks.has(name),
      title: titleOf(name),
      onclick: () => give(name),
    },
    element("kbd", {}, key?.toUpperCase() ?? ""),
    element(
      "span",
      { className: "clipped" },
      element("span", { className: "name" }, titleOf(name)),
      about,
    ),
  );
  if (history) {
    entry.append(
      chart(history),
      element("span", { className: "figure" }, history.at(-1)[1].toFixed(2)),
    );
  }
  const renaming = { className: "rename small", onclick: () => rename(name).catch(complain) };
  return element("li", {}, entry, name !== BACKGROUND && button(renaming, "Rename"));
}

function list() {
  const lanes = allLanes();
  const rows = [...state.behaviours.keys()].map((name, index) => row(name, KEYS[index], lanes));
  byId("behaviours").replaceChildren(...rows, row(BACKGROUND, NOTHING_KEY, lanes));
  const { isBusy, note, figures } = state.learning;
  byId("learning").textContent = isBusy ? "Learning…" : figures.length ? "held-out precision" : "";
  byId("learning-note").textContent = note ?? "";
  byId("learning-note").hidden = !note;
}

byId("new-behaviour").addEventListener("submit", (event) => {
  event.preventDefault();
  const field = event.target.elements.behaviour;
  post("add", { name: field.value }).then(() => announce("request"), complain);
  field.value = "";
  field.blur();
});
on("behaviours labels marks learning", list);
