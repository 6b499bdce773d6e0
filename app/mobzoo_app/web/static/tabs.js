// The tabs beside the board, and the log among them.

import { byId, dot, make } from "./page.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
const panelOf = (tab) => byId(tab.getAttribute("aria-controls"));
const log = byId("log");
const entries = log.firstElementChild;

export const tabFor = (id) => tabs.find((tab) => panelOf(tab).id === id);
export const entriesSeen = () => entries.childElementCount;

function select(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = String(tab === chosen);
    panelOf(tab).hidden = tab !== chosen;
  }
  toEnd();
}

function toEnd() {
  log.scrollTop = log.scrollHeight;
}

/** Adds a scene's entries, and marks those from number `news` on. */
export function extendLog({ log: added, log_start, seats }, news) {
  while (entriesSeen() > log_start) entries.lastChild.remove();
  for (const entry of added) {
    const line = make("li", {}, dot(seats[entry.seat]),
      make("span", {}, entry.text,
        entry.quote && make("q", {}, entry.quote),
        entry.secret === true && make("small", {}, "unseen by some")));
    line.dataset.kind = entry.kind;
    entries.append(line);
  }
  for (const old of entries.querySelectorAll(".new")) old.classList.remove("new");
  for (let at = news; at < entriesSeen(); at++) entries.children[at].classList.add("new");
  toEnd();
}

for (const tab of tabs) tab.addEventListener("click", () => select(tab));
new ResizeObserver(toEnd).observe(log);
select(tabs[0]);
