// Keeping the page and the project alike. One loop sends the edits in order and then asks what is
// new, so that an answer is never older than an edit.

import { get, post } from "./api.js";
import { byId } from "./dom.js";
import { downloadUnsaved, forget, unsaved } from "./edits.js";
import { showJob } from "./jobs.js";
import { replaceLabels } from "./labels.js";
import { clearNotice, complain, notify } from "./notices.js";
import { announce, on, state, update } from "./state.js";
import { counted } from "./wording.js";

const IDLE_MILLISECONDS = 1500;
const BUSY_MILLISECONDS = 250;
// Trying again will not help with these.
const REFUSALS = [400, 409];

const known = {};
let wake = () => {};
let isWanted = false;

const asRow = (label) => label && [label.video, label.region, label.name, label.start, label.end];

function showSaving(failure) {
  const waiting = unsaved.length;
  const kind = failure ? "failed" : waiting ? "saving" : "saved";
  byId("saving").dataset.state = kind;
  byId("saving").textContent = {
    failed: waiting ? `${counted(waiting, "edit")} not saved` : "Cannot save",
    saving: "Saving…",
    saved: "Saved",
  }[kind];
}

async function sendEdits() {
  while (unsaved.length) {
    try {
      const changes = unsaved[0].map((change) => change.map(asRow));
      const { before, after } = await post("edit", { changes });
      known.labels = before === known.labels ? after : null;
    } catch (error) {
      if (!REFUSALS.includes(error.status)) throw error;
      complain(error);
      forget(unsaved[0]);
      known.labels = null;
    }
    unsaved.shift();
    announce("saved");
  }
}

function isNew(topic, value) {
  const text = JSON.stringify(value);
  const wasOther = known[topic] !== text;
  known[topic] = text;
  return wasOther;
}

function showSheetNotices({ undone, strangers }) {
  const settle = (restore) => () => post("settle", { restore }).then(refresh, complain);
  const lacking = `Another program saved labels.csv without ${counted(undone, "edit")} made here.`;
  const actions = { "Put them back": settle(true), "Keep the sheet as it is": settle(false) };
  notify("undone", undone ? lacking : "", { isProblem: true, actions });
  const rows = `${counted(strangers, "row")} of videos that are not in this project`;
  notify("strangers", strangers ? `labels.csv has ${rows}. They are kept, and not shown.` : "");
}

async function fetchNews() {
  const status = await get("status");
  if (status.videos !== known.videos) {
    const { name, videos, hasTimeline } = await get("project");
    document.title = `${name} · gbhlfd review`;
    byId("project").textContent = name;
    known.videos = status.videos;
    update({ hasTimeline, videos: new Map(videos.map((video) => [video.name, video])) });
  }
  showJob(status.job);
  if (status.problem) throw new Error(status.problem);
  if (isNew("behaviours", status.behaviours)) {
    update({ behaviours: new Map(status.behaviours.map((each) => [each.name, each])) });
  }
  if (status.labels !== known.labels) {
    const { revision, places } = await get("labels");
    known.labels = revision;
    replaceLabels(places, unsaved.flat());
  }
  if (isNew("learning", status.learning)) update({ learning: status.learning });
  showSheetNotices(status);
}

export function refresh() {
  isWanted = true;
  wake();
}

export async function syncOnce() {
  isWanted = false;
  try {
    if (unsaved.length) {
      await sendEdits();
      showSaving(null);
    }
    await fetchNews();
    clearNotice("sync");
    showSaving(null);
  } catch (error) {
    const promise = unsaved.length ? " Your edits are kept in this tab, which keeps trying." : "";
    notify("sync", error.message.replace(/[^.?]$/, "$&.") + promise, {
      isProblem: true,
      actions: unsaved.length ? { "Download them": downloadUnsaved } : {},
    });
    showSaving(error);
  }
}

export async function keepInSync() {
  for (;;) {
    if (!isWanted) {
      await new Promise((resolve) => {
        wake = resolve;
        setTimeout(resolve, state.learning.isBusy ? BUSY_MILLISECONDS : IDLE_MILLISECONDS);
      });
    }
    await syncOnce();
  }
}

on("edit", () => showSaving(byId("saving").dataset.state === "failed"));
on("edit request", refresh);
addEventListener("focus", refresh);
