// Sit-downs: the offer on the table, and the form for a new one.

import { byId, capital, dot, fill, make, memory, option } from "./page.js";

const SIDES = ["give", "ask"];
const SHORT = 12; // letters, for a detail that fits beside its kind

const form = byId("offer");
const kept = memory(`${location.pathname}/draft`);
const seatWith = (scene, id) => scene.seats.find((seat) => seat.id === id);
const gives = (seat) => (seat.agent === null ? "You give" : `${seat.name} gives`);

export function termsTable(sides) {
  return make("dl", { className: "terms" }, sides.flatMap(([seat, texts]) => [
    make("dt", {}, dot(seat), gives(seat)),
    make("dd", {}, (texts.length ? texts : ["nothing"]).map((text) => make("div", {}, text))),
  ]));
}

export function showOnTable({ talk, seats }, shown) {
  const offer = shown && talk?.offer;
  if (!offer) return fill(byId("on-table"));
  const side = (giver, terms) => [seats[giver], [
    ...terms.map((term) => term.text),
    ...(offer.awaited?.from === giver ? [`${offer.awaited.about}…`] : []),
  ]];
  fill(byId("on-table"),
    termsTable([side(offer.author, offer.gives), side(offer.partner, offer.asks)]));
}

/** What the person has written in this position, and not sent. */
export const draftIn = (scene) => (kept.get()?.at === scene.at ? kept.get() : null);

export function closeForm({ discard = false } = {}) {
  kept.set(discard || !kept.get() ? null : { ...kept.get(), open: false });
  showForm(false);
}

export function showForm(shown) {
  form.hidden = !shown;
  byId("turn").classList.toggle("drafting", shown);
}

/** Shows the form with the draft, or else the offer to counter, as `changes` amend it. */
export function openForm(scene, changes, send) {
  const { menu, terms_a_side, rules } = scene.talk;
  const start = { ...(draftIn(scene) ?? scene.talk.draft), ...changes };
  const partner = byId("partner");
  let rows;
  const typed = () => Object.fromEntries(SIDES.map((side, at) => [
    side, Object.fromEntries(rows[at].map((row) => row.term()).filter(Boolean)),
  ]));
  const showSides = (offer) => {
    const entry = menu[partner.selectedIndex];
    const givers = { give: scene.seats[scene.seat], ask: seatWith(scene, entry.to) };
    rows = SIDES.map((side) => showSide(side, givers[side], offer[side] ?? {}, terms_a_side, {
      open: entry[side],
      known: menu.flatMap((other) => other[side]),
      fault: `Not possible with ${givers.ask.name}`,
    }));
  };
  const keep = () => kept.set({
    at: scene.at, open: true, to: partner.value, ...typed(), message: byId("message").value,
  });
  fill(partner, menu.map(({ to }) => option(to, seatWith(scene, to).name)));
  partner.value = start.to ?? menu[0].to;
  partner.onchange = () => showSides(typed());
  showSides(start);
  byId("message").value = start.message ?? "";
  const hearer = rules?.talk === "private" ? "them alone" : "the table";
  byId("message").placeholder = `Say something to ${hearer} (optional)`;
  form.onchange = byId("message").oninput = keep;
  form.onsubmit = (event) => {
    event.preventDefault();
    const impossible = form.querySelector(".broken:not([hidden])");
    if (impossible) return impossible.parentElement.querySelector("select").focus();
    send({ offer: { to: partner.value, ...typed() }, message: byId("message").value });
  };
  keep();
  showForm(true);
  (menu.length > 1 ? partner : byId("give").querySelector("select")).focus();
}

function showSide(side, giver, start, length, terms) {
  const chosen = Object.entries(start);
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

/** A term that was written for another partner stays as it is, with a warning if it can't be. */
function termRow({ open, known, fault }, startKind = "", startValue = null) {
  const termOf = (terms, name) => terms.find((term) => term.kind === name);
  const written = known.filter((term) => term.kind === startKind);
  const terms = startKind && !termOf(open, startKind)
    ? [...open, { kind: startKind, about: startKind, promise: false, ...written[0] }] : open;
  const group = (label, promise) => {
    const some = terms.filter((term) => term.promise === promise);
    return some.length > 0 && make("optgroup", { label },
      some.map((term) => option(term.kind, capital(term.about))));
  };
  const kind = make("select", { className: "kind", ariaLabel: "Term" },
    option("", "— add a term —"), group("Goods", false), group("Promises", true));
  const detail = make("select", { className: "detail", ariaLabel: "Detail" });
  const warning = make("small", { className: "broken", role: "alert" }, fault);
  const possible = () => termOf(open, kind.value)?.details ?? [];
  let details;
  const check = () => {
    warning.hidden = !kind.value || possible().includes(details[detail.selectedIndex]);
  };
  kind.value = startKind;
  kind.onchange = () => {
    details = [...possible()];
    const wanted = (one) => kind.value === startKind && one.value === startValue;
    if (startKind && kind.value === startKind && !details.some(wanted)) {
      const before = written.flatMap((term) => term.details).find(wanted);
      details.push(before ?? { value: startValue, text: String(startValue) });
    }
    fill(detail, details.map((one, at) => option(at, one.text.replace(/^a promise /, "…"))));
    detail.selectedIndex = Math.max(details.findIndex(wanted), 0);
    detail.hidden = details.every((one) => one.value === true);
    detail.classList.toggle("long", details.some((one) => one.text.length > SHORT));
    check();
  };
  detail.onchange = check;
  kind.onchange();
  return {
    kind,
    element: make("div", { className: "term" }, kind, detail, warning),
    term: () => kind.value && [kind.value, details[detail.selectedIndex].value],
  };
}
