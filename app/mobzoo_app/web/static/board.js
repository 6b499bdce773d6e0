// The drawing: its size on the screen, and the notes on the things in it.

import { byId, fill, make, parseSvg } from "./page.js";

const SMALLEST_TEXT = 12;
const [NARROWEST, WIDEST] = [300, 1200]; // beyond these, the drawing is scaled and not reflowed
const ZOOM_STEP = 1.3;

const board = byId("board");
const nearby = byId("nearby");
let zoom = 0; // in steps
let cursor = null; // the thing that the arrow keys are on

export const things = () => [...board.querySelectorAll("[data-actions]")];
export const boardWidth = () => Math.min(Math.max(board.clientWidth, NARROWEST), WIDEST);
const boxOf = (thing) => thing.querySelector("rect").getBoundingClientRect();

export function showBoard(svg) {
  const { scrollLeft, scrollTop } = board;
  fill(board, parseSvg(svg));
  cursor = null;
  closeNearby();
  resize();
  board.scrollTo(scrollLeft, scrollTop);
}

/** It fills the board's width, unless that would make its text too small to read. */
function resize() {
  const svg = board.firstElementChild;
  if (!svg) return;
  const { width } = svg.viewBox.baseVal;
  const sizes = [...svg.querySelectorAll("text")].map((text) => text.getAttribute("font-size"));
  const smallest = Math.min(...sizes.map(Number).filter(Boolean), SMALLEST_TEXT * 2);
  const scale = Math.max(board.clientWidth / width, SMALLEST_TEXT / smallest);
  svg.style.width = `${width * scale * ZOOM_STEP ** zoom}px`;
}

function zoomBy(steps) {
  const across = (board.scrollLeft + board.clientWidth / 2) / board.scrollWidth;
  const down = (board.scrollTop + board.clientHeight / 2) / board.scrollHeight;
  zoom = Math.min(Math.max(zoom + steps, -3), 3);
  resize();
  board.scrollTo(across * board.scrollWidth - board.clientWidth / 2,
    down * board.scrollHeight - board.clientHeight / 2);
}

/** Scrolls to the first of these things, unless one of them is in sight. */
export function reveal(some) {
  const frame = board.getBoundingClientRect();
  const inSight = (box) => box.top + Math.min(box.height, 60) < frame.bottom
    && box.bottom - Math.min(box.height, 60) > frame.top
    && box.left + 40 < frame.right && box.right - 40 > frame.left;
  const boxes = some.map(boxOf).toSorted((a, b) => a.top - b.top);
  if (!boxes.length || boxes.some(inSight)) return;
  board.scrollBy(boxes[0].left + (boxes[0].width - frame.width) / 2 - frame.left,
    boxes[0].top - frame.top - 34);
}

/** A thing's tooltip, which ends with the names of its moves. */
export function noteOn(thing) {
  const lines = thing?.querySelector(":scope > title")?.textContent.split("\n") ?? [];
  return lines.slice(0, lines.length - (thing?.dataset.actions?.split(" ").length ?? 0));
}

export function showNearby({ x, y }, note, buttons = []) {
  if (!note.length && !buttons.length) return closeNearby();
  fill(nearby, note.map((line) => make("p", {}, line)), buttons);
  nearby.hidden = false;
  nearby.style.left = "0";
  const below = y + 28 + nearby.offsetHeight < innerHeight;
  const left = Math.min(x - 20, innerWidth - nearby.offsetWidth - 8);
  nearby.style.left = `${Math.max(left, 8)}px`;
  nearby.style.top = `${below ? y + 28 : Math.max(y - 28 - nearby.offsetHeight, 8)}px`;
}

export function closeNearby() {
  nearby.hidden = true;
  fill(nearby);
}

/** Calls `choose(groups, spot, byTouch)` with all that lies under a click, the topmost first. */
export function onChoice(choose) {
  let byTouch = false;
  board.onpointerdown = (event) => { byTouch = event.pointerType !== "mouse"; };
  board.onclick = ({ clientX: x, clientY: y }) => {
    const under = document.elementsFromPoint(x, y).map((part) => part.closest("#board g"));
    choose([...new Set(under.filter(Boolean))], { x, y }, byTouch);
  };
  board.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (step) moveCursor(step);
    else if (event.key === "Enter" && cursor) choose([cursor], spotOf(cursor), false);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
}

function spotOf(thing) {
  const { x, y, width, height } = boxOf(thing);
  return { x: x + width / 2, y: y + Math.min(height, 40) - 14 };
}

function moveCursor(step) {
  const all = [...board.querySelectorAll("g:has(> title)")]
    .toSorted((a, b) => boxOf(a).top - boxOf(b).top || boxOf(a).left - boxOf(b).left);
  cursor?.classList.remove("cursor");
  cursor = all.at((cursor ? all.indexOf(cursor) + step : Math.min(step, 0)) % all.length);
  if (!cursor) return;
  cursor.classList.add("cursor");
  reveal([cursor]);
  showNearby(spotOf(cursor), cursor.querySelector("title").textContent.split("\n"));
}

/** Calls `redraw` once the board has settled at another width. */
export function onResize(redraw) {
  let drawnAt = boardWidth();
  let timer;
  new ResizeObserver(() => {
    resize();
    clearTimeout(timer);
    if (boardWidth() === drawnAt) return;
    timer = setTimeout(() => {
      drawnAt = boardWidth();
      redraw();
    }, 200);
  }).observe(board);
}

byId("zoom-in").onclick = () => zoomBy(1);
byId("zoom-out").onclick = () => zoomBy(-1);
addEventListener("click", (event) => event.target.closest("#board, #nearby") || closeNearby());
