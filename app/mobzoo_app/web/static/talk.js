// Sit-downs: the offer on the table, the form for a new one, and the ledger of promises.

import { byId, capital, dot, fill, make, option } from "./page.js";

const SIDES = ["give", "ask"];

const form = byId("offer");
const seatWith = (scene, id) => scene.seats.find((seat) => seat.id === id);
const gives = (seat) => (seat.agent === null ? "You give" : `${seat.name} gives`);
const whom = (seat) => (seat.agent === null ? "you" : seat.name);

function termsTable(sides) {
  return make("dl", { className: "terms" }, sides.flatMap(([seat, texts]) => [
    make("dt", {}, dot(seat), gives(seat)),
    make("dd", {}, (texts.length ? texts : ["nothing"]).map((text) => make("div", {}, text))),
  ]));
}

export function showOnTable({ talk, seats, seat, to_act }) {
  const offer = to_act === seat && talk?.offer;
  if (!offer) return fill(byId("on-table"));
  const texts = (terms) => terms.map((term) => term.text);
  fill(byId("on-table"), termsTable([
    [seats[offer.author], texts(offer.gives)],
    [seats[offer.partner], texts(offer.asks)],
  ]));
}

/** Shows the form, filled in with `offer` if there is one. */
export function openForm(scene, offer, send) {
  const { menu, terms_a_side } = scene.talk;
  const partner = byId("partner");
  let rows;
  const showSides = (start) => {
    const entry = menu[partner.selectedIndex];
    const givers = { give: scene.seats[scene.seat], ask: seatWith(scene, entry.to) };
    rows = SIDES.map((side) =>
      showSide(side, givers[side], entry[side], start?.[side] ?? {}, terms_a_side));
  };
  const typed = () => Object.fromEntries(SIDES.map((side, at) => [
    side, Object.fromEntries(rows[at].map((row) => row.term()).filter(Boolean)),
  ]));
  fill(partner, menu.map(({ to }) => option(to, seatWith(scene, to).name)));
  partner.value = offer?.to ?? menu[0].to;
  partner.onchange = () => showSides(typed());
  showSides(offer);
  byId("message").value = "";
  const hearer = scene.talk.rules?.talk === "private" ? "them alone" : "the table";
  byId("message").placeholder = `Say something to ${hearer} (optional)`;
  form.onsubmit = (event) => {
    event.preventDefault();
    send({ offer: { to: partner.value, ...typed() }, message: byId("message").value });
  };
  showForm(true);
  (menu.length > 1 ? partner : byId("give").querySelector("select")).focus();
}

export function showForm(shown) {
  form.hidden = !shown;
  byId("turn").classList.toggle("drafting", shown);
}

function showSide(side, giver, terms, start, length) {
  const chosen = Object.entries(start).filter(([kind]) => terms.some((t) => t.kind === kind));
  const rows = Array.from({ length }, (_, at) => termRow(terms, ...chosen[at] ?? []));
  const tidy = () => {
    const kinds = rows.map((row) => row.kind.value);
    const last = kinds.findLastIndex(Boolean);
    rows.forEach((row, at) => {
      row.element.hidden = at > last + 1 && !row.element.contains(document.activeElement);
      for (const choice of row.kind.querySelectorAll("optgroup option")) {
        choice.disabled = choice.value !== kinds[at] && kinds.includes(choice.value);
      }
    });
  };
  fill(byId(side), make("legend", {}, dot(giver), gives(giver)), rows.map((row) => row.element));
  byId(side).onchange = tidy;
  tidy();
  return rows;
}

function termRow(terms, startKind = "", startValue = null) {
  const group = (label, promise) => {
    const some = terms.filter((term) => term.promise === promise);
    return some.length > 0 && make("optgroup", { label },
      some.map((term) => option(term.kind, capital(term.about))));
  };
  const kind = make("select", { className: "kind", ariaLabel: "Term" },
    option("", "— add a term —"), group("Goods", false), group("Promises", true));
  const detail = make("select", { className: "detail", ariaLabel: "Detail" });
  const details = () => terms.find((term) => term.kind === kind.value)?.details ?? [];
  const showDetails = (value) => {
    fill(detail, details().map((one, at) => option(at, one.value === true ? "" : brief(one))));
    detail.selectedIndex = Math.max(details().findIndex((one) => one.value === value), 0);
    detail.hidden = details().every((one) => one.value === true);
  };
  kind.value = startKind;
  kind.onchange = () => showDetails(null);
  showDetails(startValue);
  return {
    kind,
    element: make("div", { className: "term" }, kind, detail),
    term: () => kind.value && [kind.value, details()[detail.selectedIndex].value],
  };
}

/** A detail's words, unless they would repeat the whole term. */
const brief = ({ value, text }) => (text.length <= 10 ? text : String(value));

export function showLedger({ talk, seats }) {
  if (!talk) return;
  const heading = (seat, scope) => make("th", { scope }, dot(seat), seat.name);
  const tally = (word, to) => make("td", {},
    word.kept[to] > 0 && make("span", { className: "kept" }, `✓${word.kept[to]}`),
    word.broken[to] > 0 && make("span", { className: "broken" }, `✗${word.broken[to]}`));
  const pending = talk.promises.map(({ from, to, text }) =>
    make("li", {}, dot(seats[from]), `${seats[from].name} gave ${whom(seats[to])} ${text}`));
  fill(byId("ledger"),
    talk.notes.map((note) => make("p", {}, note)),
    make("h3", {}, "Promises kept ✓ and broken ✗"),
    make("table", {},
      make("tr", {}, make("td", {}, "by ↓ to →"), seats.map((seat) => heading(seat, "col"))),
      talk.ledger.map((word, by) => make("tr", {},
        heading(seats[by], "row"), seats.map((_, to) => tally(word, to))))),
    make("h3", {}, "Not yet judged"),
    pending.length ? make("ul", {}, pending) : make("p", {}, "None."));
}
