// Choosing a move: by its button, by typing its words, or by clicking on the board.

import { byId, fill, make } from "./page.js";

// These keep their place above the list, and have a key.
const ANSWER_KEYS = { pass: "p", end_turn: "p", accept: "a", yes: "y", no: "n" };
const NUMBER_KEYS = 9;

const board = byId("board");
const find = byId("find");
const nearby = byId("nearby");
let moves = [];
let picked = null; // the actions that the last click on the board left
let play;

const things = () => [...board.querySelectorAll("[data-actions]")];
const actionsOf = (thing) => thing.dataset.actions.split(" ").map(Number);
const movesAt = (thing) => moves.filter((move) => actionsOf(thing).includes(move.action));
// An offer to a seat has a button of its own only once that seat is clicked.
const isListed = (move) =>
  (picked ? picked.includes(move.action) : !move.to) && !(move.kind in ANSWER_KEYS);

/** Offers these moves, and `extra`, a button that goes with the answers. */
export function showMoves(legal, extra, onPlay) {
  play = onPlay;
  picked = null;
  moves = legal.filter((move) => move.kind !== "counter"); // the offer form does that
  const answers = moves.filter((move) => move.kind in ANSWER_KEYS);
  fill(byId("answers"), answers.map((move) => button(move, ANSWER_KEYS[move.kind])), extra);
  find.hidden = moves.filter(isListed).length <= NUMBER_KEYS;
  dropChoice();
}

export function dropChoice() {
  picked = null;
  find.value = "";
  nearby.hidden = true;
  fill(nearby);
  showList();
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
  const all = make("button", { className: "plain", onclick: dropChoice }, "Show all moves");
  fill(byId("moves"), listed.map(numbered), (picked || find.value !== "") && all);
  for (const thing of things()) {
    const left = !picked || actionsOf(thing).some((action) => picked.includes(action));
    thing.classList.toggle("ruled-out", !left);
  }
}

function clickOnBoard(event) {
  const thing = event.target.closest("[data-actions]");
  const here = thing && byId("choices").offsetParent ? movesAt(thing) : [];
  const both = here.filter((move) => picked?.includes(move.action));
  const again = picked && both.length === picked.length && both.length === here.length;
  const left = both.length ? both : here;
  dropChoice();
  if (!left.length || again) return;
  if (left.length === 1) return play(left[0]);
  picked = left.map((move) => move.action);
  showList();
  if (!settledByAnotherClick()) showNearby(left, event);
}

/** Whether each move that is left is the only one at some thing, as a card's is at each row. */
function settledByAnotherClick() {
  const shared = things().map((thing) => actionsOf(thing).filter((a) => picked.includes(a)));
  return picked.every((action) => shared.some((at) => at.length === 1 && at[0] === action));
}

function showNearby(left, { clientX, clientY }) {
  fill(nearby, left.map((move) => button(move)));
  nearby.hidden = false;
  nearby.style.left = `${Math.min(clientX + 8, innerWidth - nearby.offsetWidth - 8)}px`;
  nearby.style.top = `${Math.min(clientY + 8, innerHeight - nearby.offsetHeight - 8)}px`;
}

board.onclick = clickOnBoard;
find.oninput = showList;
find.onkeydown = (event) => {
  if (event.key !== "Enter" || !find.value) return;
  event.preventDefault();
  const found = byId("moves").querySelectorAll("[data-action]");
  if (found.length === 1) found[0].click();
  else found[0]?.focus();
};
