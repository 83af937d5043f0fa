// Spans of time that may overlap, kept so that those in view are found without a scan.

export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

// The first index at which `isPast` holds.
export function firstWhere(items, isPast) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

export class Lane {
  constructor(spans = []) {
    this.spans = spans.sort((a, b) => a.start - b.start || a.end - b.end);
    // The latest end so far, which unlike the ends themselves is in order.
    this.reach = new Float64Array(spans.length);
    this.seconds = 0;
    let reach = 0;
    this.spans.forEach(({ start, end }, index) => {
      this.seconds += Math.max(end - Math.max(start, reach), 0);
      reach = Math.max(reach, end);
      this.reach[index] = reach;
    });
  }

  between(from, to) {
    const first = firstWhere(this.reach, (reach) => reach > from);
    const stop = firstWhere(this.spans, ({ start }) => start >= to);
    return this.spans.slice(first, stop).filter(({ end }) => end > from);
  }
}

export const NO_SPANS = new Lane();

export function lanesByName(spans) {
  const groups = new Map();
  for (const span of spans) {
    if (!groups.has(span.name)) groups.set(span.name, []);
    groups.get(span.name).push(span);
  }
  return new Map([...groups].map(([name, own]) => [name, new Lane(own)]));
}
