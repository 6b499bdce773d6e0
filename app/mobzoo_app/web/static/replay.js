// A finished game: any of its positions, its bargains, and a new game from any of them.

import { noteOn, onChoice, onResize, showNearby } from "./board.js";
import {
  byId, complain, dot, fill, make, notify, option, patiently, request,
} from "./page.js";
import { address, isCommand, outcome, query, showScene } from "./scene.js";
import { showSums } from "./sums.js";
import { clearLog, entries, extendLog, markNews, tabFor, turnToBoard } from "./tabs.js";
import { showOnTable, termsTable } from "./talk.js";

const PACE_MS = 700;
let scene;
let wanted = { move: Number(location.hash.slice(1)) || 0, seat: null };
let loading = false;
let timer = null;

/** Shows a position. Of several that are asked for at once, only the last is fetched. */
async function go(changes) {
  wanted = { ...wanted, ...changes };
  if (scene) wanted.move = Math.min(Math.max(wanted.move, 0), scene.length);
  if (loading) return;
  byId("turn").ariaBusy = String(loading = true);
  try {
    for (let asked; asked !== wanted;) {
      asked = wanted;
      if (asked.seat !== null && asked.seat !== scene.seat) clearLog();
      const seat = asked.seat === null ? "" : `&seat=${asked.seat}`;
      scene = await patiently(request("GET", `${address}/positions/${asked.move}?${query()}${seat}`));
      show();
    }
  } catch (error) {
    stop();
    complain(error);
    if (!scene) byId("status").textContent = "This replay can't be opened";
  }
  byId("turn").ariaBusy = String(loading = false);
}

function show() {
  notify();
  history.replaceState(null, "", `#${scene.at}`);
  document.title = `${scene.title}, a replay · MobZoo`;
  extendLog(scene, showSums);
  markNews(scene.news_start);
  showScene(scene);
  showOnTable(scene, true);
  const over = scene.to_act === null;
  const [news] = entries.slice(scene.news_start).filter((entry) => entry.kind !== "forced");
  byId("status").textContent = over ? outcome(scene) : `Move ${scene.at} of ${scene.length}`;
  byId("follows").textContent = [
    news && `${news.text}.`, !over && `To move: ${scene.seats[scene.to_act].name}.`,
  ].filter(Boolean).join(" ");
  Object.assign(byId("slider"), { max: scene.length, value: wanted.move });
  byId("branch").hidden = over;
  if (over) stop();
}

function stop() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function playOn() {
  byId("play").textContent = "Pause";
  timer = setInterval(() => loading || go({ move: wanted.move + 1 }), PACE_MS);
}

function jump(move) {
  stop();
  return go({ move });
}

async function branch() {
  stop();
  byId("branch").disabled = true;
  try {
    const { id } = await patiently(request("POST", `${address}/branch`, { at: scene.at }));
    location.assign(`/games/${id}`);
  } catch (error) {
    complain(error);
    byId("branch").disabled = false;
  }
}

async function showBargains() {
  const { bargains } = await request("GET", `${address}/bargains`);
  const basis = make("p", { id: "basis" });
  // Each takes a moment to weigh, so they are weighed one by one as they come into sight.
  let queue = Promise.resolve();
  const watcher = new IntersectionObserver((seen) => {
    for (const { target } of seen.filter((one) => one.isIntersecting)) {
      watcher.unobserve(target);
      queue = queue.then(() => target.weigh()).catch(complain);
    }
  });
  const items = bargains.map(({ at, author, partner, gives, asks }) => {
    const worth = make("div", { className: "worth" }, "Weighing…");
    const item = make("li", {},
      termsTable([[scene.seats[author], gives], [scene.seats[partner], asks]]), worth,
      make("button", { onclick: () => { turnToBoard(); jump(at); } },
        `Show move ${at}`));
    item.weigh = async () => {
      const found = await request("GET", `${address}/bargains/${at}`);
      fill(worth, [author, partner].map((seat) => gain(scene.seats[seat], found.seats[seat])));
      basis.textContent = found.basis;
    };
    watcher.observe(item);
    return item;
  });
  fill(byId("bargains"),
    make("p", {}, items.length
      ? "What accepting added to each side's chance of winning and final score, with 95% intervals. "
        + "A bargain that would soon have been struck anyway adds little."
      : "No offer was accepted in this game."),
    make("small", {}, basis), make("ul", {}, items));
}

function gain(seat, { gain: chance, score_gain: score }) {
  const signed = (number) => `${number < -0.05 ? "−" : "+"}${Math.abs(number).toFixed(1)}`;
  const figure = ({ value, ci95: [low, high] }, scale, unit) => [
    make("b", { className: low > 0 ? "kept" : high < 0 ? "broken" : "" },
      `${signed(scale * value)}${unit}`),
    make("small", {}, ` (${signed(scale * low)} to ${signed(scale * high)})`),
  ];
  return make("p", {}, dot(seat), `${seat.name}: chance `, figure(chance, 100, "%"),
    ", score ", figure(score, 1, ""));
}

function pressKey(event) {
  const id = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" }[event.key];
  if (!id || !isCommand(event)) return;
  event.preventDefault();
  byId(id).click();
}

export async function start() {
  byId("turn").classList.add("replay");
  onChoice((under, spot) => showNearby(spot, noteOn(under[0])));
  await go({});
  if (!scene) return;
  byId("player").hidden = false;
  fill(byId("watcher"), scene.seats.map((seat, index) => option(index, seat.name)));
  byId("watcher").value = scene.seat;
  byId("watcher").onchange = () => go({ seat: Number(byId("watcher").value) });
  byId("slider").oninput = () => jump(byId("slider").valueAsNumber);
  byId("first").onclick = () => jump(0);
  byId("back").onclick = () => jump(wanted.move - 1);
  byId("next").onclick = () => jump(wanted.move + 1);
  byId("last").onclick = () => jump(scene.length);
  byId("play").onclick = () => (timer === null ? playOn() : stop());
  byId("branch").onclick = branch;
  addEventListener("keydown", pressKey);
  onResize(() => go({}));
  tabFor("bargains").hidden = !scene.talk;
  tabFor("bargains").addEventListener("click", () => showBargains().catch(complain), { once: true });
}
