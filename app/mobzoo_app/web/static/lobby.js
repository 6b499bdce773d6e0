// The front page: a new game, or one from before.

import { byId, capital, complain, fill, make, notify, option, patiently, request } from "./page.js";

const form = byId("new");
let lobby;

const versions = () => lobby.games
  .filter((game) => game.name === form.elements.game.value)
  .flatMap((game) => game.versions);
const chosenGame = () => versions().find((game) => game.name === byId("version").value);
const fitting = (game) => lobby.agents.filter((agent) => game.agents.includes(agent.key));
const opponents = () => [...byId("opponents").querySelectorAll("select")];

function gameCard(game, index) {
  return make("label", { className: "game" },
    make("input", { type: "radio", name: "game", value: game.name, checked: index === 0 }),
    make("strong", {}, game.title),
    make("small", {}, `${game.players[0]} to ${game.players.at(-1)} players`),
    make("span", {}, game.summary));
}

function showVersions() {
  fill(byId("version"), versions().map((game) => option(game.name)));
  showGame();
}

/** Who can't play the chosen version, and whether another would suit them. */
function lacking(game) {
  const lines = versions().map((other) => {
    const theirs = fitting(other).filter((agent) => !game.agents.includes(agent.key));
    return theirs.length ? `For ${theirs.map((one) => one.label).join(", ")}, choose ${other.name}.` : "";
  });
  if (!game.agents.length) lines.unshift("None of this server's opponents can play this.");
  if (!game.adviser) lines.push("The hint agent can't play this.");
  return lines.join(" ").trim();
}

function showGame() {
  const game = chosenGame();
  fill(byId("lacking"), lacking(game));
  byId("start").disabled = !game.agents.length;
  fill(byId("players"), game.players.map((count) => option(count)));
  byId("players").value = game.usual_players;
  const fields = Object.entries(game.options).map(([name, schema]) =>
    make("label", { className: "row" },
      capital(name.replaceAll("_", " ")),
      Object.assign(field(schema), { name }),
      make("small", {}, (schema.description ?? "").replaceAll("`", ""))));
  fill(byId("options"), fields.length ? fields : "This game has none.");
  showLevels(game);
  showSeats();
}

function showLevels(game) {
  const before = form.elements.level?.value;
  const chosen = game.agents.includes(before) ? before : game.agents[0];
  fill(byId("levels"), fitting(game).map(({ key, label, about }) => make("label", {},
    make("input", { type: "radio", name: "level", value: key, checked: key === chosen }),
    make("strong", {}, label), make("small", {}, capital(about)))));
}

/** The level is that of every seat, until one is given another opponent. */
function seatLevel() {
  for (const select of opponents()) select.value = form.elements.level.value;
}

function matchLevel() {
  for (const level of byId("levels").querySelectorAll("input")) {
    level.checked = opponents().every((select) => select.value === level.value);
  }
}

function field(schema) {
  if (schema.enum) {
    const select = make("select", {}, schema.enum.map((value) => option(value)));
    return Object.assign(select, { value: schema.default });
  }
  if (schema.type === "boolean") return make("input", { type: "checkbox", checked: schema.default });
  const limits = { min: schema.minimum ?? "", max: schema.maximum ?? "" };
  return make("input", { type: "number", required: true, value: schema.default, ...limits });
}

function valueOf(input, schema) {
  if (schema.enum) return schema.enum[input.selectedIndex];
  return schema.type === "boolean" ? input.checked : input.valueAsNumber;
}

function showSeats() {
  const game = chosenGame();
  const seats = [...Array(Number(byId("players").value)).keys()];
  const own = Math.min(Number(byId("seat").value), seats.length - 1);
  const before = opponents().map((select) => select.value);
  fill(byId("seat"), seats.map((seat) => option(seat, `Seat ${seat + 1}`)));
  byId("seat").value = own;
  fill(byId("opponents"), seats.filter((seat) => seat !== own).map((seat, index) => {
    const select = make("select", {}, fitting(game).map(({ key, label }) => option(key, label)));
    const wanted = before[index] ?? before.at(-1);
    select.value = game.agents.includes(wanted) ? wanted : game.agents[0];
    return make("label", { className: "row" }, `${seat + 1} · ${lobby.nicknames[seat]}`, select);
  }));
  matchLevel();
}

async function start(event) {
  event.preventDefault();
  const game = chosenGame();
  const options = Object.entries(game.options)
    .map(([name, schema]) => [name, valueOf(form.elements[name], schema)]);
  byId("start").disabled = true;
  notify("Dealing…");
  try {
    const { id } = await patiently(request("POST", "/games", {
      game: game.name,
      seat: Number(byId("seat").value),
      opponents: opponents().map((select) => select.value),
      options: Object.fromEntries(options),
    }));
    notify();
    return location.assign(`/games/${id}`);
  } catch (error) {
    complain(error);
  }
  byId("start").disabled = false;
}

function savedGame(game) {
  const when = new Date(game.played * 1000)
    .toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const label = (name) => lobby.agents.find((agent) => agent.name === name)?.label ?? name;
  const against = `Against ${[...new Set(game.opponents?.map(label))].join(", ")}`;
  return make("li", {},
    make("a", { href: `/games/${game.id}` },
      make("strong", {}, game.damaged ? "A game that can't be read" : game.title),
      game.result && result(game.result),
      !game.damaged && make("small", {}, game.over ? against : `${against}, at move ${game.moves + 1}`),
      make("small", {}, when)),
    make("div", { className: "actions" },
      game.result && make("a", { className: "button", href: `/games/${game.id}/replay` }, "Replay"),
      game.over === false && make("a", { className: "button", href: `/games/${game.id}` }, "Go on"),
      make("button", { onclick: () => remove(game) }, "Delete")));
}

function result(seats) {
  const winners = seats.filter((seat) => seat.won);
  const ranked = seats.toSorted((a, b) => b.won - a.won || b.score - a.score);
  return make("div", { className: "result" },
    make("b", { className: winners.some((seat) => seat.own) ? "won" : "" },
      `${winners.map((seat) => seat.name).join(" and ") || "Nobody"} won`),
    make("small", {}, ranked.map((seat) => `${seat.name}\u00a0${seat.score}`).join(", ")));
}

async function remove(game) {
  if (!confirm("Delete this game for good?")) return;
  await request("DELETE", `/games/${game.id}`).then(load).catch(complain);
}

async function load() {
  const first = !lobby;
  if (!first) byId("start").disabled = !chosenGame().agents.length;
  lobby = await patiently(request("GET", "/lobby"));
  const none = make("li", {}, "None yet. A game is saved after every move.");
  fill(byId("saved"), lobby.saved.length ? lobby.saved.map(savedGame) : none);
  if (!first) return;
  fill(byId("games"), lobby.games.map(gameCard));
  showVersions();
}

byId("games").onchange = showVersions;
byId("levels").onchange = seatLevel;
byId("opponents").onchange = matchLevel;
byId("version").onchange = showGame;
byId("players").onchange = byId("seat").onchange = showSeats;
form.onsubmit = start;
addEventListener("pageshow", () => load().catch(complain));
