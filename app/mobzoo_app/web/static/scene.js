// What a game in progress and a replay both show: the seats, the board, the tabs and their keys.

import { boardWidth, showBoard } from "./board.js";
import { showLedger } from "./ledger.js";
import { byId, capital, complain, dot, fill, make, parseSvg, request } from "./page.js";
import { entries, tabFor, turnToBoard } from "./tabs.js";

const KEY_BOUNCE_MS = 300;
let lastKey = {};

export const address = location.pathname.replace(/\/replay$/, "");
export const query = () => `seen=${entries.length}&width=${boardWidth()}`;

export function showScene(scene) {
  byId("title").textContent = scene.title;
  fill(byId("seats"), scene.seats.map((seat, index) =>
    make("li", { className: index === scene.to_act ? "acting" : "", title: seat.agent ?? "" },
      dot(seat), make("strong", {}, seat.name), seat.agent && make("small", {}, seat.label),
      make("span", { className: "score" }, String(seat.score)))));
  showBoard(scene.svg);
  fill(byId("text"), make("pre", {}, scene.board_text));
  tabFor("ledger").hidden = !scene.talk;
  showLedger(scene, entries);
}

export function outcome({ seats }) {
  const winners = seats.filter((seat) => seat.won);
  const one = winners.length === 1 && winners[0].agent !== null;
  return winners.length ? `${winners.map((seat) => seat.name).join(" and ")} win${one ? "s" : ""}`
    : "Nobody wins";
}

export async function showHelp() {
  if (byId("rules").hasChildNodes()) return;
  const help = await request("GET", `${address}/rules`);
  const part = (title, open, inside) =>
    inside.length > 0 && make("details", { open }, make("summary", {}, title), inside);
  const paragraphs = (texts) => texts.map((text) => make("p", {}, text));
  fill(byId("rules"),
    part("How to play", true, paragraphs(help.how_to_play)),
    part("Key to the picture", false, [make("ul", {},
      help.key.map(({ svg, text }) => make("li", {}, parseSvg(svg), text)))]),
    part("Cards", false, help.cards.flatMap(({ sort, cards }) => [
      make("h3", {}, sort),
      make("dl", {}, cards.flatMap(({ name, text }) =>
        [make("dt", {}, capital(name)), make("dd", {}, capital(text))])),
    ])),
    part("All the rules", false, paragraphs(help.paragraphs)));
}

/** Whether a key is meant for the page, and not for a field or for the sums. */
export const isCommand = (event) => !(event.ctrlKey || event.metaKey || event.altKey)
  && !event.target.matches("select, input:not([type=checkbox], [type=button])") && !byId("sums").open;

function pressKey(event) {
  if (!isCommand(event)) return;
  const key = event.key.toLowerCase();
  const zoom = { "+": "zoom-in", "=": "zoom-in", "-": "zoom-out" }[key];
  if (zoom) return byId(zoom).click();
  if (key === "b") {
    turnToBoard();
    return byId("board").focus();
  }
  const button = [...document.querySelectorAll("[data-key]")]
    .find((one) => one.dataset.key === key && one.offsetParent);
  if (!button) return;
  event.preventDefault();
  if (event.repeat || (lastKey.key === key && event.timeStamp - lastKey.time < KEY_BOUNCE_MS)) return;
  lastKey = { key, time: event.timeStamp };
  button.click();
}

tabFor("rules").addEventListener("click", () => showHelp().catch(complain));
addEventListener("keydown", pressKey);
