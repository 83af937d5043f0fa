// Messages under the header. Each topic has at most one.

import { button, byId, element } from "./dom.js";

const shown = new Map();

export function clearNotice(topic) {
  shown.get(topic)?.row.remove();
  shown.delete(topic);
}

// `actions` maps the text of each button to what it does.
export function notify(topic, text, { isProblem = false, actions } = {}) {
  if (shown.get(topic)?.text === text) return;
  clearNotice(topic);
  if (!text) return;
  const className = `notice row${isProblem ? " problem" : ""}`;
  const row = element("div", { className }, element("span", {}, text));
  // A closed notice stays known, so that the next poll does not bring it back.
  for (const [name, onclick] of Object.entries(actions ?? { Close: () => row.remove() })) {
    row.append(button({ onclick }, name));
  }
  shown.set(topic, { text, row });
  byId("notices").append(row);
}

export function complain(error) {
  clearNotice("error");
  notify("error", error.message, { isProblem: true });
}
