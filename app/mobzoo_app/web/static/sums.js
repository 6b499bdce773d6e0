// The sums of a scoring, over the table until the person goes on.

import { byId, dot, fill, make } from "./page.js";

const dialog = byId("sums");

/** Resolves when they have been read. */
export function showSums({ title, note, totals, parts }, seats) {
  const who = (seat) => [dot(seats[seat]), make("strong", {}, seats[seat].name)];
  const line = ({ seat, text, points }, heading) => make("li", {},
    seat !== null && !heading.startsWith(seats[seat].name) && who(seat),
    make("span", {}, text), make("b", {}, points));
  const go = make("button", { id: "go-on", className: "primary", onclick: () => dialog.close() },
    "Go on");
  fill(dialog,
    make("div", {}, make("h2", { id: "sums-title" }, title), make("p", {}, note),
      make("ul", { className: "totals" },
        totals.map((total, seat) => make("li", {}, who(seat), ` ${total}`)))),
    make("div", { className: "parts", tabIndex: 0 }, make("div", {}, parts.map(({ heading, sums }) =>
      make("section", {}, make("h3", {}, heading),
        make("ul", {}, sums.map((sum) => line(sum, heading))))))),
    make("div", {}, go));
  dialog.showModal();
  go.focus();
  return new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
}
