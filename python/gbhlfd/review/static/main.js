// Starts the page. Each part attaches itself when it is imported.

import "./drawing.js";
import "./keys.js";
import "./overview.js";
import "./pointing.js";
import "./regions.js";
import "./selection-bar.js";
import { allLanes } from "./labels.js";
import { showMoments } from "./moments.js";
import { state } from "./state.js";
import { keepInSync, syncOnce } from "./sync.js";

await syncOnce();
if (state.place && !allLanes().length && !state.hasTimeline) showMoments();
keepInSync();
