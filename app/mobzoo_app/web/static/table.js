// A game in progress: asks the server for the scene, shows it, and sends the person's moves.

import { onResize } from "./board.js";
import { showHint } from "./hint.js";
import { dropChoice, showMoves } from "./moves.js";
import {
  byId, complain, dot, fill, keyed, make, memory, notify, patiently, request,
} from "./page.js";
import { address, isCommand, outcome, query, showHelp, showScene } from "./scene.js";
import { showSums } from "./sums.js";
import { entries, extendLog, markNews, selectTab, tabFor } from "./tabs.js";
import { closeForm, draftIn, openForm, showForm, showOnTable } from "./talk.js";

const quiet = memory(`${address}/quiet`);
const sumsRead = memory(`${address}/sums`); // the place in the log of the last that were read
let scene;
let shown;
let news; // the log's first entry since the person last chose a move
let busy = false;

const ownTurn = () => scene.to_act === scene.seat;
const begun = () => scene?.begun?.actions ?? [];
const play = ({ action, to }) => (to ? compose({ to }) : take([...begun(), action]));

/** The server plays nothing until these steps make a whole move. */
const take = (actions, sure = false) =>
  (actions.length ? send("/steps", { at: scene.at, actions, sure }) : send());

function compose(changes) {
  if (busy) return;
  dropChoice();
  openForm(scene, changes, (typed) => send("/offer", { at: scene.at, ...typed }));
}

/** What to send without asking the person, if anything. */
function nextStep() {
  if (scene.to_act === null || scene.begun) return null;
  if (!ownTurn() || scene.moves.length === 1) return ["/advance", {}];
  const pass = scene.moves.find((move) => move.kind === "pass");
  const passing = pass && quiet.get() && scene.talk?.stage === "floor" && !draftIn(scene);
  return passing ? ["/move", { at: scene.at, action: pass.action }] : null;
}

/** Makes a request, or with no path fetches the scene, and goes on until the person must choose. */
async function send(path = "", body = null) {
  if (busy) return;
  setBusy(true);
  notify();
  byId("retry").hidden = true;
  const before = { at: scene?.at, entries: entries.length };
  let fault, timer;
  try {
    for (let step = [path, body]; step; step = nextStep()) {
      const url = `${address}${step[0]}?${query()}`;
      scene = await patiently(request(step[0] ? "POST" : "GET", url, step[1]));
      if (scene.at !== before.at) news = before.entries || (news ?? scene.news_start);
      extendLog(scene, showSums);
      // Quick opponents' moves are shown together, so that the buttons don't flicker.
      timer ??= setInterval(show, 400);
      await pauseForSums();
    }
  } catch (error) {
    fault = error;
  }
  clearInterval(timer);
  setBusy(false);
  show();
  if (fault) await recover(fault);
}

async function pauseForSums() {
  for (const scoring of scene.scorings) {
    if (scoring.at < news || scoring.at <= sumsRead.get()) continue;
    show();
    await showSums(scoring, scene.seats);
    sumsRead.set(scoring.at);
  }
}

async function recover(fault) {
  if (fault.status === 409) {
    await send();
    return notify("That move was not made: the game had moved on.");
  }
  complain(fault);
  byId("retry").hidden = fault.status === 400 && !byId("offer").hidden;
  byId("notice").scrollIntoView({ block: "nearest" });
  if (!scene) byId("status").textContent = "This game can't be opened";
}

function setBusy(now) {
  busy = now;
  byId("turn").ariaBusy = String(now);
}

function show() {
  if (!scene || (busy && shown === scene)) return;
  shown = scene;
  const choosing = !busy && nextStep() === null && ownTurn();
  const focusInTurn = document.activeElement.closest("#turn, #nearby");
  const asked = choosing && !scene.begun?.whole;
  document.title = `${choosing ? "● " : ""}${scene.title} · MobZoo`;
  byId("status").textContent = status(choosing);
  byId("follows").textContent = asked ? scene.decision.follows : "";
  byId("choices").hidden = !asked;
  byId("ask-hint").hidden = !choosing || Boolean(scene.begun);
  byId("quiet-row").hidden = !(scene.talk?.stage === "floor" && asked) && !quiet.get();
  fill(byId("hint"));
  showForm(false);
  showOnTable(scene, asked);
  showBegun();
  if (scene.to_act === null) showResult();
  showScene(scene);
  showMoves(asked ? scene.moves : [], asked && formButton(), play);
  markNews(news);
  byId("turn").scrollTop = 0;
  if (focusInTurn) byId("turn").focus();
  if (asked && scene.talk?.menu.length && draftIn(scene)?.open) compose();
}

function status(choosing) {
  if (scene.to_act === null) return outcome(scene);
  if (choosing) return scene.begun?.whole ? "Make this move?" : scene.decision.question;
  return ownTurn() ? "Playing on…" : `${scene.seats[scene.to_act].name} is thinking…`;
}

function showBegun() {
  if (!scene.begun) return fill(byId("begun"));
  const { actions, told, whole } = scene.begun;
  fill(byId("begun"),
    make("p", {}, `${told.join(". ")}.`),
    make("div", { className: "buttons" },
      whole && keyed("y", make("button", {
        id: "confirm", className: "primary", onclick: () => take(actions, true),
      }, "Play it")),
      keyed("u", make("button", { id: "take-back", onclick: () => take([]) }, "Take back")),
      actions.length > 1 && make("button", { onclick: () => take(actions.slice(0, -1)) },
        "One step back")));
}

function formButton() {
  if (!scene.talk?.menu.length) return false;
  const words = { floor: "Make an offer…", answer: "Counter…" }[scene.talk.stage];
  return keyed("o", make("button", { id: "compose", onclick: () => compose() },
    draftIn(scene) ? "Go on with your draft…" : words ?? "Edit the offer…"));
}

function showResult() {
  const ranked = scene.seats.toSorted((a, b) => b.won - a.won || b.score - a.score);
  const last = scene.scorings.at(-1);
  byId("quiet-row").hidden = true;
  fill(byId("result"),
    make("table", {}, ranked.map((seat) => make("tr", { className: seat.won ? "won" : "" },
      make("th", { scope: "row" }, dot(seat), seat.name, seat.won && " ★"),
      make("td", {}, seat.label),
      make("td", { className: "score" }, String(seat.score))))),
    make("div", { className: "buttons" },
      make("a", { className: "button primary", href: "/" }, "New game"),
      make("a", { className: "button", href: `${address}/replay` }, "Watch the replay"),
      last && make("button", { onclick: () => showSums(last, scene.seats) }, "The last sums"),
      make("a", { className: "button", href: `/api${address}/replay` }, "Download the replay")));
}

async function askHint() {
  if (busy) return;
  const asked = scene;
  fill(byId("hint"), make("p", {}, "Thinking…"));
  try {
    const hint = await patiently(request("POST", `${address}/hint`, { at: asked.at }));
    if (scene === asked) showHint(hint, scene, () => take(hint.actions, true));
  } catch (error) {
    if (scene !== asked) return;
    fill(byId("hint"));
    complain(error);
  }
}

function leaveForm(how) {
  closeForm(how);
  if (byId("retry").hidden) notify();
  byId("compose")?.replaceWith(formButton());
  byId("turn").focus();
}

function pressKey(event) {
  if (event.key === "Escape" && !byId("sums").open) {
    if (!byId("offer").hidden) leaveForm();
    else if (!dropChoice() && scene?.begun) take([]);
    byId("turn").focus();
  } else if (event.key === "/" && isCommand(event) && byId("find").offsetParent) {
    event.preventDefault();
    byId("find").focus();
  }
}

/** A game that this browser hasn't shown before opens at how to play it. */
function welcome() {
  const met = memory(`met/${scene.title}`);
  if (met.get() || scene.to_act === null) return;
  met.set(true);
  if (tabFor("board").offsetParent) return notify("New to this game? See Help, below.");
  selectTab("rules");
  showHelp().catch(complain);
}

export async function start() {
  byId("ask-hint").onclick = askHint;
  byId("cancel").onclick = () => leaveForm();
  byId("discard").onclick = () => leaveForm({ discard: true });
  byId("retry").onclick = () => take(begun());
  byId("quiet").checked = Boolean(quiet.get());
  byId("quiet").onchange = () => {
    quiet.set(byId("quiet").checked || null);
    send();
  };
  addEventListener("keydown", pressKey);
  onResize(() => scene && take(begun()));
  await send();
  if (scene) welcome();
}
