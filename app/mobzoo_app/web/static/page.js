// What both pages use: elements, requests and the line of notices.

export const byId = (id) => document.getElementById(id);

/** An element. Strings among its children stay text; false and null are left out. */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter((child) => child !== false && child != null));
}

export const option = (value, text = value) => make("option", { value }, String(text));

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function dot(seat) {
  const mark = make("span", { className: "dot" });
  if (seat) mark.style.background = seat.colour;
  else mark.classList.add("nobody");
  return mark;
}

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
