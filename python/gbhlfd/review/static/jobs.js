// Training, exporting and indexing, which the server does while labelling goes on.

import { post } from "./api.js";
import { byId, onClicks } from "./dom.js";
import { allSaved } from "./edits.js";
import { clearNotice, complain, notify } from "./notices.js";
import { announce } from "./state.js";

export async function startJob(path, body) {
  await allSaved();
  await post(path, body);
  clearNotice("job");
  clearNotice("error");
  announce("request");
}

export function showJob({ message, isBusy, hasFailed }) {
  const stop = { Stop: () => post("stop").catch(complain) };
  notify("job", message, { isProblem: hasFailed, actions: isBusy ? stop : undefined });
  byId("train").disabled = isBusy;
  byId("export").disabled = isBusy;
}

onClicks({ train: () => startJob("train").catch(complain) });
for (const choice of byId("exports").querySelectorAll("button")) {
  choice.addEventListener("click", () => {
    byId("exports").hidePopover();
    startJob("export", { name: choice.value }).catch(complain);
  });
}
