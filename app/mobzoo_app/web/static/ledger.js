// Promises: those pending, those judged, and each seat's tally.

import { byId, dot, fill, make } from "./page.js";

const MARKS = { kept: "✓ kept", broken: "✗ broken", void: "void" };

export function showLedger({ talk, seats }, entries) {
  if (!talk) return;
  const promise = (from, to, text, ...verdict) => make("li", {}, dot(from), make("span", {},
    `${from.name} gave ${to.agent === null ? "you" : to.name} ${text}`, verdict));
  const pending = talk.promises.map(({ from, to, text }) => promise(seats[from], seats[to], text));
  const judged = entries.filter((entry) => entry.promise).reverse()
    .map(({ kind, seat, promise: { to, text } }) => promise(
      seats[seat], seats.find(({ id }) => id === to), `${text}: `,
      make("b", { className: kind }, MARKS[kind])));
  const tally = (word, to) => make("td", {},
    word.kept[to] > 0 && make("span", { className: "kept" }, `✓${word.kept[to]}`),
    word.broken[to] > 0 && make("span", { className: "broken" }, `✗${word.broken[to]}`));
  const listed = (id, items) => (items.length ? make("ul", { id }, items) : make("p", {}, "None."));
  fill(byId("ledger"),
    talk.notes.map((note) => make("p", {}, note)),
    make("h3", {}, "Not yet judged"),
    listed("pending", pending),
    make("h3", {}, "Kept ✓ and broken ✗"),
    make("table", {},
      make("tr", {}, make("td", {}, "by ↓ to →"),
        seats.map((seat) => make("th", { scope: "col", ariaLabel: seat.name }, dot(seat)))),
      talk.ledger.map((word, by) => make("tr", {},
        make("th", { scope: "row" }, dot(seats[by]), seats[by].name),
        seats.map((_, to) => tally(word, to))))),
    make("h3", {}, "Judged, the latest first"),
    make("small", {}, "A promise is void if there was no chance to break it."),
    listed("judged", judged));
}
