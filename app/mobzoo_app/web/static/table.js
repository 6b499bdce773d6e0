// The table's page: asks the server for the scene, shows it, and sends the person's moves.

import { dropChoice, pointOut, showMoves } from "./moves.js";
import { byId, complain, dot, fill, make, notify, patiently, request } from "./page.js";
import { entriesSeen, extendLog, tabFor } from "./tabs.js";
import { openForm, showForm, showLedger, showOnTable } from "./talk.js";

const address = location.pathname;
let scene;
let shown;
let news; // the log's first entry since the person last chose a move
let busy = false;

const ownTurn = () => scene.to_act === scene.seat;
const play = ({ action, to }) => (to ? compose({ to }) : send("/move", { at: scene.at, action }));

function compose(offer) {
  if (busy) return;
  dropChoice();
  openForm(scene, offer, (typed) => send("/offer", { at: scene.at, ...typed }));
}

/** What to send without asking the person, if anything. */
function nextStep() {
  if (scene.to_act === null) return null;
  if (!ownTurn() || scene.moves.length === 1) return ["/advance", {}];
  const pass = scene.moves.find((move) => move.kind === "pass");
  const passing = pass && byId("quiet").checked && scene.talk?.stage === "floor";
  return passing ? ["/move", { at: scene.at, action: pass.action }] : null;
}

/** Makes a request, or with no path fetches the scene, and goes on until the person must choose. */
async function send(path = "", body = null) {
  if (busy) return;
  setBusy(true);
  notify();
  byId("retry").hidden = true;
  let fault, timer;
  if (path) news = entriesSeen();
  try {
    for (let step = [path, body]; step; step = nextStep()) {
      const url = `${address}${step[0]}?seen=${entriesSeen()}`;
      scene = await patiently(request(step[0] ? "POST" : "GET", url, step[1]));
      news ??= scene.news_start;
      // Quick opponents' moves are shown together, so that the buttons don't flicker.
      timer ??= setInterval(show, 400);
    }
  } catch (error) {
    fault = error;
  }
  clearInterval(timer);
  show();
  setBusy(false);
  if (fault) await recover(fault);
}

async function recover(fault) {
  if (fault.status === 409) {
    await send();
    return notify("That move was not made: the game had moved on.");
  }
  complain(fault);
  byId("retry").hidden = fault.status === 400 && !byId("offer").hidden;
  if (!scene) byId("status").textContent = "This game can't be opened";
}

function setBusy(now) {
  busy = now;
  byId("turn").ariaBusy = String(now);
}

function show() {
  if (shown === scene) return;
  shown = scene;
  const choosing = nextStep() === null && ownTurn();
  const focusInTurn = byId("turn").contains(document.activeElement);
  document.title = `${choosing ? "● " : ""}${scene.title} · MobZoo`;
  byId("title").textContent = scene.title;
  byId("status").textContent = status(choosing);
  fill(byId("seats"), scene.seats.map(seatChip));
  const drawing = new DOMParser().parseFromString(scene.svg, "image/svg+xml");
  drawing.documentElement.setAttribute("preserveAspectRatio", "xMidYMin");
  fill(byId("board"), drawing.documentElement);
  fill(byId("text"), make("p", {}, scene.seats.map((s) => `${s.name}: ${s.id}`).join(", ")),
    make("pre", {}, scene.text));
  byId("choices").hidden = byId("ask-hint").hidden = !choosing;
  byId("quiet-row").hidden = !scene.talk || scene.to_act === null;
  tabFor("ledger").hidden = !scene.talk;
  fill(byId("hint"));
  showForm(false);
  showOnTable(scene);
  showMoves(choosing ? scene.moves : [], choosing && formButton(), play);
  showLedger(scene);
  if (scene.to_act === null) showResult();
  extendLog(scene, news);
  if (focusInTurn) byId("turn").focus();
}

function status(choosing) {
  if (scene.to_act === null) {
    const winners = scene.seats.filter((seat) => seat.won);
    const one = winners.length === 1 && winners[0].agent !== null;
    return winners.length ? `${winners.map((seat) => seat.name).join(" and ")} win${one ? "s" : ""}`
      : "Nobody wins";
  }
  if (!choosing) return ownTurn() ? "Playing on…" : `${scene.seats[scene.to_act].name} is thinking…`;
  const { stage, offer } = scene.talk ?? {};
  if (stage === "answer") return `${scene.seats[offer.author].name} makes you an offer`;
  return { floor: "You have the floor", price: "Name your price" }[stage] ?? "Your move";
}

function seatChip(seat, index) {
  return make("li", { className: index === scene.to_act ? "acting" : "", title: seat.agent ?? "" },
    dot(seat), make("strong", {}, seat.name), seat.agent && make("small", {}, seat.agent),
    make("span", { className: "score" }, String(seat.score)));
}

function formButton() {
  if (!scene.talk?.menu.length) return false;
  const words = { floor: "Make an offer…", answer: "Counter…" }[scene.talk.stage];
  const button = make("button", { id: "compose", onclick: () => compose(scene.talk.draft) },
    words ?? "Edit the offer…");
  button.dataset.key = "o";
  return button;
}

function showResult() {
  const ranked = scene.seats.toSorted((a, b) => b.won - a.won || b.score - a.score);
  fill(byId("result"),
    make("table", {}, ranked.map((seat) => make("tr", { className: seat.won ? "won" : "" },
      make("th", { scope: "row" }, dot(seat), seat.name, seat.won && " ★"),
      make("td", {}, seat.agent),
      make("td", { className: "score" }, String(seat.score))))),
    make("div", { className: "buttons" },
      make("a", { className: "button primary", href: "/" }, "New game"),
      make("a", { className: "button", href: `/api${address}/replay` }, "Download the replay")));
}

async function askHint() {
  if (busy) return;
  const asked = scene;
  fill(byId("hint"), make("p", {}, "Thinking…"));
  try {
    const hint = await patiently(request("POST", `${address}/hint`, { at: asked.at }));
    if (scene === asked) showHint(hint);
  } catch (error) {
    fill(byId("hint"));
    if (scene === asked) complain(error);
  }
}

function showHint({ adviser, action, offer, ratings }) {
  const nameOf = (wanted) => scene.moves.find((move) => move.action === wanted).name;
  const percent = (share) => `${Math.round(100 * share)}%`;
  const follow = make("button", {
    id: "follow",
    className: "primary",
    onclick: () => (offer ? compose(offer) : play({ action })),
  }, offer ? `${nameOf(action)}…` : nameOf(action));
  follow.dataset.key = "f";
  fill(byId("hint"), make("p", {}, `${adviser} suggests `, follow),
    ratings.length > 1 && make("table", {},
      make("tr", {}, ["Move", "Searched", "Rough chance"].map((text) => make("th", {}, text))),
      ratings.map((rating) => make("tr", {}, make("td", {}, nameOf(rating.action)),
        make("td", {}, percent(rating.effort)), make("td", {}, percent(rating.chance))))));
  byId("hint").scrollIntoView({ block: "nearest" });
  pointOut(action);
}

async function showRules() {
  if (byId("rules").hasChildNodes()) return;
  const { paragraphs } = await request("GET", `${address}/rules`);
  fill(byId("rules"), paragraphs.map((text) => make("p", {}, text)));
}

function cancel() {
  showForm(false);
  dropChoice();
  if (byId("retry").hidden) notify();
  byId("turn").focus();
}

function pressKey(event) {
  if (event.key === "Escape") return cancel();
  const typing = event.target.matches("select, input:not([type=checkbox])");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/" && byId("find").offsetParent) {
    event.preventDefault();
    return byId("find").focus();
  }
  const keyed = [...document.querySelectorAll("[data-key]")]
    .find((button) => button.dataset.key === event.key.toLowerCase() && button.offsetParent);
  if (!keyed) return;
  event.preventDefault();
  keyed.click();
}

byId("ask-hint").onclick = askHint;
byId("cancel").onclick = cancel;
byId("retry").onclick = () => send();
byId("quiet").checked = sessionStorage.getItem(address) === "true";
byId("quiet").onchange = () => {
  sessionStorage.setItem(address, byId("quiet").checked);
  send();
};
tabFor("rules").addEventListener("click", () => showRules().catch(complain));
addEventListener("keydown", pressKey);
addEventListener("pageshow", () => send());
