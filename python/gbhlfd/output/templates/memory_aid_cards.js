// The grid of events. Padding stands in for the cards that are far from the screen.

const cards = (() => {
  const ROWS_AT_ONCE = 12;
  const PICTURE_SIZE = [192, 144];

  const grid = byId("events");
  const names = all(".choice").map((choice) => choice.title);
  const batchElements = document.getElementsByClassName("pictures");
  const batches = [];
  let listed = [];
  let built = new Map();
  let drawn = "";
  let chosen = null;

  function pictureOf({ number }) {
    batches[0] ??= JSON.parse(batchElements[0].textContent);
    const index = Math.floor(number / batches[0].length);
    if (index && document.readyState === "loading") return null;
    batches[index] ??= JSON.parse(batchElements[index].textContent);
    return batches[index][number % batches[0].length];
  }

  // Among very many events the pictures are small, so those on the screen are drawn again from
  // the video, one at a time.
  const blurred = new Set();
  const reader = Object.assign(document.createElement("video"), { muted: true });
  let reading = null;
  const watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries)
      blurred[isIntersecting ? "add" : "delete"](target);
    sharpenNext();
  });

  function sharpenNext() {
    if (reading || !blurred.size || !byId("player")) return;
    [reading] = blurred;
    const { start, end } = events[reading.dataset.event];
    reader.src ||= byId("player").src;
    reader.currentTime = (start + end) / 2;
  }

  const masks = JSON.parse(byId("masks").textContent);

  function paintMasks(pen) {
    for (const [rectangles, width] of masks) {
      const scale = width ? reader.videoWidth / width : 1;
      pen.beginPath();
      for (const area of rectangles) pen.rect(...area.map((pixels) => pixels * scale));
      pen.fill();
    }
  }

  reader.addEventListener("seeked", () => {
    const { box, area } = events[reading.dataset.event];
    const scale = Math.min(PICTURE_SIZE[0] / area[2], PICTURE_SIZE[1] / area[3]);
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [area[2] * scale, area[3] * scale];
    const pen = canvas.getContext("2d");
    pen.scale(scale, scale);
    pen.translate(-area[0], -area[1]);
    pen.drawImage(reader, 0, 0);
    paintMasks(pen);
    Object.assign(pen, { strokeStyle: "gold", lineWidth: 2 / scale });
    if (box) pen.strokeRect(...box);
    reading.querySelector(".picture").append(canvas);
    watcher.unobserve(reading);
    blurred.delete(reading);
    reading = null;
    sharpenNext();
  });

  function build(event) {
    const card = byId("card").content.firstElementChild.cloneNode(true);
    const [picture, label, when, score] = card.children;
    Object.assign(card.dataset, { event: event.number, activity: event.activity });
    card.title = names[event.activity];
    label.textContent = card.title;
    when.firstElementChild.textContent = clock(event.start);
    when.lastElementChild.textContent = `for ${event.length}`;
    score.textContent = event.score;
    if (event === chosen) card.ariaCurrent = true;
    const src = pictureOf(event);
    if (src) picture.append(Object.assign(new Image(), { loading: "lazy", alt: "", src }));
    if (event.area) watcher.observe(card);
    return card;
  }

  // Leaves in place the cards that stay, so that they keep the focus.
  function fill(wanted) {
    const earlier = built;
    built = new Map(wanted.map((event) => [event, earlier.get(event) ?? build(event)]));
    for (const [event, card] of earlier) {
      if (built.has(event)) continue;
      card.remove();
      watcher.unobserve(card);
      blurred.delete(card);
    }
    let next = grid.firstElementChild;
    for (const card of built.values()) {
      if (card === next) next = next.nextElementSibling;
      else grid.insertBefore(card, next);
    }
  }

  function measure() {
    if (!built.size) fill(listed.slice(0, 1));
    const style = getComputedStyle(grid);
    const gap = Number.parseFloat(style.rowGap);
    // A card's rectangle would be too coarse, a million pixels down the page.
    const pitch = (Number.parseFloat(style.gridTemplateRows) || 0) + gap;
    return { columns: style.gridTemplateColumns.split(" ").length, pitch, gap };
  }

  function draw() {
    const { columns, pitch, gap } = measure();
    const rows = Math.ceil(listed.length / columns);
    const above = Math.min(Math.max(-grid.getBoundingClientRect().top / pitch, 0), rows);
    const first = Math.max(Math.floor(above / ROWS_AT_ONCE - 0.5), 0) * ROWS_AT_ONCE;
    const stop = first + 2 * ROWS_AT_ONCE + Math.ceil(innerHeight / pitch);
    const view = `${first} ${stop} ${columns} ${pitch.toFixed(2)}`;
    if (view === drawn) return;
    drawn = view;
    grid.style.minHeight = `${Math.max(rows * pitch - gap, 0)}px`;
    grid.style.paddingTop = `${first * pitch}px`;
    fill(listed.slice(first * columns, stop * columns));
  }

  function show(wanted) {
    [listed, drawn] = [wanted, ""];
    draw();
  }

  addEventListener("scroll", draw);
  addEventListener("resize", draw);
  addEventListener("DOMContentLoaded", () => {
    // These were built before their pictures had arrived.
    if ([...built.keys()].some(({ number }) => number >= batches[0].length)) fill([]);
    show(listed);
  });
  return {
    show,
    choose(event) {
      built.get(chosen)?.removeAttribute("aria-current");
      chosen = event;
      built.get(chosen)?.setAttribute("aria-current", "true");
    },
    reveal(event) {
      const { columns, pitch } = measure();
      const top =
        grid.getBoundingClientRect().top + Math.floor(listed.indexOf(event) / columns) * pitch;
      scrollBy(0, Math.min(top, Math.max(top + pitch - innerHeight, 0)));
    },
  };
})();
