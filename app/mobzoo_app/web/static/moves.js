// Choosing a move: by its button, by typing its words, or by clicking on the board.

import { closeNearby, noteOn, onChoice, reveal, showNearby, things } from "./board.js";
import { byId, fill, make } from "./page.js";

// These keep their place above the list, and have a key.
const ANSWER_KEYS = { pass: "p", end_turn: "p", accept: "a", yes: "y", no: "n" };
const NUMBER_KEYS = 9;

const find = byId("find");
let moves = [];
let picked = null; // the actions that the last click on the board left
let pickedThing = null;
let play;

const actionsOf = (thing) => thing.dataset.actions.split(" ").map(Number);
const movesAt = (thing) => moves.filter((move) => actionsOf(thing).includes(move.action));
// An offer to a seat has a button of its own only once that seat is clicked.
const isListed = (move) =>
  (picked ? picked.includes(move.action) : !move.to) && !(move.kind in ANSWER_KEYS);

/** Offers these moves, and `extra`, a button that goes with the answers. */
export function showMoves(legal, extra, onPlay) {
  play = onPlay;
  moves = legal.filter((move) => move.kind !== "counter"); // the offer form does that
  const answers = moves.filter((move) => move.kind in ANSWER_KEYS);
  fill(byId("answers"), answers.map((move) => button(move, ANSWER_KEYS[move.kind])), extra);
  dropChoice();
  find.hidden = moves.filter(isListed).length <= NUMBER_KEYS;
  reveal(things().filter((thing) => movesAt(thing).some(isListed)));
}

/** False if nothing was chosen. */
export function dropChoice() {
  const had = Boolean(picked || find.value || !byId("nearby").hidden);
  picked = pickedThing = null;
  find.value = "";
  closeNearby();
  showList();
  return had;
}

export function pointOut(action) {
  for (const thing of things()) {
    thing.classList.toggle("pointed", actionsOf(thing).includes(action));
  }
}

function button(move, key) {
  const made = make("button", {
    onclick: () => play(move),
    onpointerenter: () => pointOut(move.action),
    onfocus: () => pointOut(move.action),
    onpointerleave: () => pointOut(null),
    onblur: () => pointOut(null),
  }, move.to ? `${move.name}…` : move.name);
  made.dataset.action = move.action;
  if (key) made.dataset.key = key;
  return made;
}

/** Whether the typed words come in the name, in that order. A number must be whole. */
function matches(name, typed) {
  const wordsOf = (text) => text.toLowerCase().match(/\p{N}+|\p{L}+/gu) ?? [];
  const wanted = wordsOf(typed);
  for (const word of wordsOf(name)) {
    const next = wanted[0];
    if (next && (/\d/.test(next) ? word === next : word.startsWith(next))) wanted.shift();
  }
  return wanted.length === 0;
}

function showList() {
  const listed = moves.filter((move) => isListed(move) && matches(move.name, find.value));
  const numbered = (move, at) => button(move, listed.length <= NUMBER_KEYS && String(at + 1));
  const all = make("button", { className: "plain", onclick: dropChoice }, picked ? "Choose something else" : "Show all moves");
  fill(byId("moves"), listed.map(numbered), (picked || find.value !== "") && all);
  for (const thing of things()) {
    thing.classList.toggle("ruled-out", !fits(thing));
    thing.classList.toggle("picked", thing === pickedThing);
  }
  // Dimming a thing would dim what lies on it too.
  const left = things().filter(fits).map((thing) => thing.getBBox());
  for (const thing of things().filter((one) => !fits(one))) {
    const { x, y, width, height } = thing.getBBox();
    thing.classList.toggle("around", left.some((box) =>
      box.x >= x && box.y >= y && box.x < x + width && box.y < y + height));
  }
}

const fits = (thing) => !picked || actionsOf(thing).some((action) => picked.includes(action));

function clickOnBoard(under, spot, byTouch) {
  const playable = under.map((group) => group.closest("[data-actions]"))
    .filter((thing) => thing && !byId("choices").hidden && movesAt(thing).length);
  const thing = playable.find(fits) ?? playable[0];
  const note = noteOn(under[0]);
  if (!thing || !byId("offer").hidden) return showNearby(spot, note);
  if (thing === pickedThing) return dropChoice();
  if (!fits(thing) && !isAlike(thing, pickedThing)) {
    const others = movesAt(thing).map((move) => move.name).join(", or ");
    return showNearby(spot, ["That doesn't go with your choice.", `It would be: ${others}.`],
      [make("button", { onclick: dropChoice }, "Choose something else")]);
  }
  const completes = picked && fits(thing);
  const left = movesAt(thing).filter((move) => !completes || picked.includes(move.action));
  // A finger can't point at a thing to read it first, and another card is only a change of mind.
  if (left.length === 1 && (completes || !(byTouch || picked))) return play(left[0]);
  closeNearby();
  picked = left.map((move) => move.action);
  pickedThing = thing;
  showList();
  if (left.length === 1 || !settledByAnotherClick()) {
    return showNearby(spot, note, left.map((move) => button(move)));
  }
  reveal(things().filter((other) => other !== thing && fits(other)));
}

/** Two cards of a hand, say, or two rows. */
function isAlike(one, other) {
  const size = (thing) => ["width", "height"].map((side) =>
    thing.querySelector("rect").getAttribute(side)).join();
  return size(one) === size(other);
}

/** Whether each move that is left is the only one at some thing, as a card's is at each row. */
function settledByAnotherClick() {
  const shared = things().map((thing) => actionsOf(thing).filter((a) => picked.includes(a)));
  return picked.every((action) => shared.some((at) => at.length === 1 && at[0] === action));
}

onChoice(clickOnBoard);
find.oninput = showList;
find.onkeydown = (event) => {
  if (event.key !== "Enter" || !find.value) return;
  event.preventDefault();
  const found = byId("moves").querySelectorAll("[data-action]");
  if (found.length === 1) found[0].click();
  else found[0]?.focus();
};
