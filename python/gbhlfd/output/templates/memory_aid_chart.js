// The timeline. It draws the part in view and a margin, and joins marks that would touch.

const chart = (() => {
  const TICK_SECONDS = [
    1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400,
  ];
  const TICK_SPACING_PIXELS = 80;
  const CLOSEST_VIEW_SECONDS = 20;
  const LARGEST_ZOOM = 5000;
  const NARROWEST_MARK_PIXELS = 3;

  const [viewport, axis] = [byId("viewport"), byId("axis")];
  const start = Number(byId("chart").dataset.start);
  const span = Number(byId("chart").dataset.span);
  const lanes = all(".lane[data-activity]").map((element) => ({ element, events: [], drawn: "" }));
  for (const event of events) lanes[event.activity].events.push(event);
  let chosen = null;

  const share = (seconds) => `${(100 * seconds) / span}%`;

  function drawAxis(from, to, secondsPerPixel) {
    const least = TICK_SPACING_PIXELS * secondsPerPixel;
    const step = TICK_SECONDS.find((seconds) => seconds >= least) ?? least;
    const last = Math.min(start + span - least / 2, to); // Leaves room for the last tick's text.
    axis.replaceChildren();
    for (let time = Math.ceil(Math.max(from, start) / step) * step; time < last; time += step) {
      const tick = axis.appendChild(document.createElement("span"));
      tick.textContent = clock(time);
      tick.style.left = share(time - start);
    }
  }

  // Events too short to tell apart become one mark, which stands for the first of them.
  function runsOf(inView, narrowest) {
    const runs = [];
    for (const event of inView) {
      const last = runs.at(-1);
      const isTiny = event.end - event.start < narrowest && event !== chosen;
      const end = isTiny ? event.start + narrowest : event.end;
      if (isTiny && last?.isTiny && event.start <= last.end) {
        Object.assign(last, { end, until: event.end });
      } else runs.push({ event, end, until: event.end, isTiny });
    }
    return runs;
  }

  function markOf({ event, end, until }) {
    const mark = document.createElement("i");
    mark.className = "mark";
    mark.dataset.event = event.number;
    mark.title = `${clock(event.start)} to ${clock(until)}`;
    mark.style.left = share(event.start - start);
    mark.style.width = share(end - event.start);
    if (event === chosen) mark.ariaCurrent = true;
    return mark;
  }

  function draw() {
    const secondsPerPixel = span / Math.max(axis.clientWidth, 1);
    const screen = viewport.clientWidth * secondsPerPixel;
    // In whole screens, so that most scrolling draws nothing.
    const first = Math.floor(viewport.scrollLeft / viewport.clientWidth);
    const [from, to] = [start + (first - 1) * screen, start + (first + 3) * screen];
    const view = `${from} ${to} ${chosen?.number}`;
    const [top, height] = [viewport.scrollTop, viewport.clientHeight];
    const near = lanes.filter(
      ({ element }) => !element.hidden && Math.abs(element.offsetTop - top - height / 2) < height,
    );
    if (axis.dataset.drawn !== view) drawAxis(from, to, secondsPerPixel);
    axis.dataset.drawn = view;
    for (const lane of lanes) {
      const wanted = near.includes(lane) ? view : "";
      if (lane.drawn === wanted) continue;
      lane.drawn = wanted;
      const inView = wanted ? lane.events.filter((each) => each.end > from && each.start < to) : [];
      const marks = runsOf(inView, NARROWEST_MARK_PIXELS * secondsPerPixel).map(markOf);
      lane.element.lastElementChild.replaceChildren(...marks);
    }
  }

  function zoom() {
    const names = axis.offsetLeft;
    const visible = viewport.clientWidth - names;
    const middle = (viewport.scrollLeft + visible / 2) / axis.clientWidth;
    const largest = Math.min(Math.max(span / CLOSEST_VIEW_SECONDS, 2), LARGEST_ZOOM);
    const factor = largest ** byId("zoom").valueAsNumber;
    byId("chart").style.width = `calc(${names}px + ${factor} * (100% - ${names}px))`;
    viewport.scrollLeft = middle * visible * factor - visible / 2;
    draw();
  }

  byId("zoom").addEventListener("input", zoom);
  viewport.addEventListener("scroll", draw);
  addEventListener("resize", draw);
  return {
    show(isWanted) {
      for (const [number, { element }] of lanes.entries()) element.hidden = !isWanted[number];
      draw();
    },
    choose(event) {
      chosen = event;
      draw();
    },
    // The moment that was clicked, and the event there if it was a mark.
    pointedAt({ target, clientX }) {
      const { left, width } = axis.getBoundingClientRect();
      const time = start + (span * (clientX - left)) / width;
      if (!target.matches(".mark")) return { time };
      const own = events[target.dataset.event];
      const later = lanes[own.activity].events.findLast((each) => each.start <= time);
      return { time, event: time > own.end && later ? later : own };
    },
    movePlayhead(seconds) {
      byId("playhead").hidden = seconds < start || seconds > start + span;
      byId("playhead").style.left = share(seconds - start);
    },
  };
})();
