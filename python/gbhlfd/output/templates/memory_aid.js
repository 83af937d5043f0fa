// Filtering the events, and playing them.

const SEEK_ROUNDING_SECONDS = 0.001;

const player = byId("player");
const choices = all(".choice");

const isChosen = (choice) => choice.getAttribute("aria-pressed") === "true";
const searchable = (text) =>
  text
    .toLowerCase()
    .replace(/[_\s]+/g, " ")
    .trim();

function applyFilter() {
  const query = searchable(byId("search").value);
  for (const choice of choices) {
    choice.hidden = !isChosen(choice) && !searchable(choice.title).includes(query);
  }
  const anyChosen = choices.some(isChosen);
  const isWanted = choices.map((choice) => (anyChosen ? isChosen(choice) : !choice.hidden));
  const shown = events.filter((event) => isWanted[event.activity]);
  const filtered = anyChosen || query !== "";
  byId("shown").textContent = filtered ? `${shown.length} of ${events.length}` : "";
  byId("show-all").hidden = !filtered;
  chart.show(isWanted);
  cards.show(shown);
}

function showAll() {
  byId("search").value = "";
  for (const choice of choices) choice.setAttribute("aria-pressed", "false");
  applyFilter();
}

function seek(seconds) {
  if (!player || player.error) return;
  player.currentTime = seconds;
  player.scrollIntoView({ block: "nearest" });
  player.play().catch(() => {}); // A browser may refuse to play; the picture has still moved.
}

function select(event) {
  chart.choose(event);
  cards.choose(event);
  if (player && !player.error) seek(event.start);
  else cards.reveal(event);
}

function followPlayer() {
  chart.movePlayhead(player.currentTime);
  const seconds = player.currentTime + SEEK_ROUNDING_SECONDS;
  const isOn = ({ box, start, end }) => box && start <= seconds && seconds < end;
  const places = events.filter(isOn).map(({ box, activity }) => ({
    box,
    colour: getComputedStyle(choices[activity]).getPropertyValue("--colour"),
  }));
  drawBoxes(player, byId("boxes"), places);
}

function explainUnplayable() {
  player.hidden = true;
  byId("unplayable").hidden = false;
}

for (const choice of choices) {
  choice.addEventListener("click", () => {
    choice.setAttribute("aria-pressed", String(!isChosen(choice)));
    applyFilter();
  });
}
byId("events").addEventListener("click", ({ target }) => {
  const card = target.closest(".event");
  if (card) select(events[card.dataset.event]);
});
byId("chart").addEventListener("click", (click) => {
  const { time, event } = chart.pointedAt(click);
  if (event) select(event);
  else if (click.target.closest(".track")) seek(time);
});
byId("search").addEventListener("input", applyFilter);
byId("show-all").addEventListener("click", showAll);
player?.addEventListener("timeupdate", followPlayer);
player?.addEventListener("error", explainUnplayable);
if (player?.error) explainUnplayable(); // It may have failed while the page was still loading.
applyFilter();
