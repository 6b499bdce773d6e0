// What both pages use: elements, requests and the line of notices.

export const byId = (id) => document.getElementById(id);

/** An element. Strings among its children stay text; false and null are left out. */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
}

export const option = (value, text = value) => make("option", { value }, String(text));

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const parseSvg = (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;

/** A seat's colour, with its number as on the board. */
export function dot(seat) {
  const mark = make("span", { className: "dot", ariaHidden: "true" });
  if (!seat) return Object.assign(mark, { className: "dot nobody" });
  const [red, green, blue] = seat.colour.match(/\w\w/g).map((part) => parseInt(part, 16));
  mark.dataset.number = Number(seat.id.split("_")[1]) + 1;
  mark.style.background = seat.colour;
  mark.style.color = 0.3 * red + 0.59 * green + 0.11 * blue > 140 ? "black" : "white";
  return mark;
}

export function keyed(key, element) {
  if (key) element.dataset.key = key;
  return element;
}

/** What this browser remembers under a name. Where storage is refused, it lasts for the page. */
export function memory(name) {
  let value = null;
  try {
    value = JSON.parse(localStorage.getItem(name));
  } catch { /* as if nothing was kept */ }
  return {
    get: () => value,
    set(now) {
      value = now;
      try {
        if (now === null) localStorage.removeItem(name);
        else localStorage.setItem(name, JSON.stringify(now));
      } catch { /* it is still in `value` */ }
    },
  };
}

const DOUBLE_CLICK_MS = 500;
const SAME_SPOT_PX = 24;
let lastClick = null;

// The second click of a double-click would land on whatever the first one put there.
addEventListener("click", (event) => {
  const isOurs = event.target.closest("button, a, #board") && !event.target.closest(".repeats");
  if (!event.isTrusted || event.detail === 0) return;
  const { clientX: x, clientY: y, timeStamp: time } = event;
  const soon = lastClick && time - lastClick.time < DOUBLE_CLICK_MS;
  if (isOurs && soon && Math.hypot(x - lastClick.x, y - lastClick.y) < SAME_SPOT_PX) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    lastClick = { x, y, time };
  }
}, true);

export async function request(method, path, body = {}) {
  const sent = { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response;
  try {
    response = await fetch(`/api${path}`, { method, ...(method === "POST" ? sent : {}) });
  } catch {
    throw new Error("The server doesn't answer. Your games are saved: run mobzoo serve again");
  }
  const data = await response.json().catch(() => ({}));
  if (response.ok) return data;
  const cause = data.error ?? `The server failed (${response.status}); its terminal may say why`;
  throw Object.assign(new Error(cause), { status: response.status });
}

export function notify(text = "", fault = false) {
  byId("notice").textContent = text;
  byId("notice").classList.toggle("fault", fault);
}

export const complain = (error) => notify(capital(error.message), true);

/** Waits for a request, and says why if it takes long. */
export async function patiently(work) {
  const why = "Still working. The first use of a game or an agent compiles, for up to a minute.";
  const timer = setTimeout(notify, 2500, why);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    if (byId("notice").textContent === why) notify();
  }
}
