// The tabs beside the board, and the log among them.

import { byId, dot, make } from "./page.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
const panelOf = (tab) => byId(tab.getAttribute("aria-controls"));
const log = byId("log");
const lines = log.firstElementChild;

export const entries = [];
export const tabFor = (id) => tabs.find((tab) => panelOf(tab).id === id);

/** On a wide screen the board is always in sight, and has no tab. */
export function selectTab(id) {
  const chosen = tabFor(id).offsetParent ? tabFor(id) : tabFor("log");
  for (const tab of tabs) {
    tab.ariaSelected = String(tab === chosen);
    if (tab !== tabFor("board")) panelOf(tab).hidden = tab !== chosen;
  }
  toEnd();
}

export const turnToBoard = () => tabFor("board").offsetParent && selectTab("board");

export function clearLog(from = 0) {
  while (entries.length > from) {
    entries.pop();
    lines.lastChild.remove();
  }
}

function toEnd() {
  log.scrollTop = log.scrollHeight;
}

/** Adds a scene's entries. Its scorings get a button, which calls `showSums`. */
export function extendLog({ log: added, log_start, seats, scorings }, showSums) {
  clearLog(log_start);
  for (const entry of added) {
    const line = make("li", {}, dot(seats[entry.seat]),
      make("span", {}, entry.text,
        entry.quote && make("q", {}, entry.quote),
        entry.secret === true && make("small", {}, "unseen by some")));
    line.dataset.kind = entry.kind;
    const scoring = scorings.find(({ at }) => at === entries.length);
    if (scoring) {
      line.append(make("input", { type: "button", value: "Sums", title: scoring.title,
        className: "sums", onclick: () => showSums(scoring, seats) }));
    }
    entries.push(entry);
    lines.append(line);
  }
  toEnd();
}

export function markNews(first) {
  for (const old of lines.querySelectorAll(".new")) old.classList.remove("new");
  for (let at = first; at < entries.length; at++) lines.children[at].classList.add("new");
}

for (const tab of tabs) tab.addEventListener("click", () => selectTab(panelOf(tab).id));
new ResizeObserver(toEnd).observe(log);
addEventListener("resize", () => tabFor("board").ariaSelected === "true" && selectTab("board"));
selectTab("board");
