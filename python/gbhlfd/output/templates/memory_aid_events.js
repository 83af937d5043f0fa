// The events, in order of their start. Only those near the screen are ever in the document.

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];

const events = JSON.parse(byId("event-rows").textContent).map(
  ([activity, start, end, length, score, box, area], number) => ({
    number,
    activity,
    start,
    end,
    length,
    score,
    box,
    area,
  }),
);

function clock(seconds) {
  const padded = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  const head = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${padded(minutes)}`;
  return `${head}:${padded(seconds)}`;
}
