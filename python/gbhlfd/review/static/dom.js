// Building the page. Strings only ever become text, so no name can become markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const { colour, ...rest } = properties;
  const made = Object.assign(document.createElement(tag), rest);
  if (colour) made.style.setProperty("--colour", colour);
  made.append(...children.filter((child) => child !== null && child !== false));
  return made;
}

export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export const button = (properties, ...children) =>
  element("button", { type: "button", ...properties }, ...children);

export function onClicks(actions) {
  for (const [id, action] of Object.entries(actions)) {
    byId(id).addEventListener("click", () => action());
  }
}

// Calls `move` until the pointer is released, and then `finish`.
export function followDrag(event, move, finish = () => {}) {
  const target = event.currentTarget;
  const following = new AbortController();
  const { signal } = following;
  target.setPointerCapture(event.pointerId);
  target.addEventListener("pointermove", move, { signal });
  target.addEventListener(
    "lostpointercapture",
    () => {
      following.abort();
      finish();
    },
    { signal },
  );
}
