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
  const lines = lobby.agents.filter((agent) => !game.agents.includes(agent.key)).map((agent) => {
    const other = versions().find((version) => version.agents.includes(agent.key));
    return other ? `${agent.name} plays ${other.name}.` : "";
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
  showSeats();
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
  fill(byId("seat"), seats.map((seat) => option(seat)));
  byId("seat").value = own;
  fill(byId("opponents"), seats.filter((seat) => seat !== own).map((seat, index) => {
    const select = make("select", {}, fitting(game).map(({ key, name }) => option(key, name)));
    const wanted = before[index] ?? before.at(-1);
    select.value = game.agents.includes(wanted) ? wanted : game.agents[0];
    return make("label", { className: "row" }, `${seat} · ${lobby.nicknames[seat]}`, select);
  }));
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
    location.assign(`/games/${id}`);
  } catch (error) {
    complain(error);
  }
  byId("start").disabled = false;
}

function savedGame(game) {
  const when = new Date(game.played * 1000)
    .toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const progress = game.over ? "Finished" : `At move ${game.moves + 1}`;
  return make("li", {},
    make("a", { href: `/games/${game.id}` },
      make("strong", {}, game.damaged ? "A game that can't be read" : game.title),
      !game.damaged && make("small", {}, `${progress}, against ${game.opponents.join(", ")}`),
      make("small", {}, when)),
    make("button", { onclick: () => remove(game) }, "Delete"));
}

async function remove(game) {
  if (!confirm("Delete this game for good?")) return;
  await request("DELETE", `/games/${game.id}`).then(load).catch(complain);
}

async function load() {
  const first = !lobby;
  lobby = await patiently(request("GET", "/lobby"));
  const none = make("li", {}, "None yet. A game is saved after every move.");
  fill(byId("saved"), lobby.saved.length ? lobby.saved.map(savedGame) : none);
  if (!first) return;
  fill(byId("games"), lobby.games.map(gameCard));
  showVersions();
}

byId("games").onchange = showVersions;
byId("version").onchange = showGame;
byId("players").onchange = byId("seat").onchange = showSeats;
form.onsubmit = start;
addEventListener("pageshow", () => load().catch(complain));
