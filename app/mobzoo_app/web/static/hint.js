// A hint: the whole move, what it should gain, and the other moves that were weighed.

import { pointOut } from "./moves.js";
import { byId, fill, keyed, make } from "./page.js";

const percent = (share) => `${Math.round(100 * share)}%`;

export function showHint({ adviser, action, offer, name, told, expects, ratings }, scene, follow) {
  const nameOf = (wanted) => scene.moves.find((move) => move.action === wanted).name;
  const row = (cell, texts) => make("tr", {}, texts.map((text) => make(cell, {}, text)));
  fill(byId("hint"),
    make("p", {}, `${adviser} suggests `,
      keyed("f", make("button", { id: "follow", className: "primary", onclick: follow }, name))),
    offer && make("ul", {}, told.map((line) => make("li", {}, line))),
    expects && make("p", { id: "expects" }, expects),
    ratings.length > 1 && make("details", {}, make("summary", {}, "The moves that it tried"),
      make("table", {}, row("th", ["Move", "Searched", "Rough chance"]),
        ratings.map((one) =>
          row("td", [nameOf(one.action), percent(one.effort), percent(one.chance)])))));
  byId("hint").scrollIntoView({ block: "nearest" });
  pointOut(action);
}
