// Spelling times and counts.

const padded = (number, digits = 2) => String(number).padStart(digits, "0");

export function clock(seconds, decimals = 0) {
  const unit = 10 ** decimals;
  const units = Math.floor(seconds * unit + 1e-3);
  const whole = Math.floor(units / unit);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const head = hours ? `${hours}:${padded(minutes)}` : minutes;
  return `${head}:${padded(whole % 60)}${decimals ? `.${padded(units % unit, decimals)}` : ""}`;
}

export function duration(seconds) {
  const [unit, name] = seconds < 120 ? [1, "s"] : seconds < 7200 ? [60, "min"] : [3600, "h"];
  return `${Number((seconds / unit).toFixed(seconds < 1 ? 2 : 1))} ${name}`;
}

export const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const spanText = ({ start, end }) =>
  `${clock(start, 2)} to ${clock(end, 2)} (${duration(end - start)})`;
