"""A stand-in for a language model in the two talking games. It is given the chat, and nothing else.

It plays at random, but takes part in everything: it makes offers, plays cards, places, ships,
collects, bids and bribes. It orders ahead only what its prompt already settles.
"""

import json
import random
import re
from collections.abc import Iterator
from typing import Any

OFFERING = 0.5  # the chance that it makes an offer when it is asked and has the floor
WATCHING = 0.3  # that it wants to be asked about the cards that it holds
PLAYING = 0.7  # that it then plays one
MUTUAL = ("peace", "share", "bribe")


class Turn:
    """What a brief prompt says."""

    def __init__(self, prompt: str) -> None:
        blocks = [block.split("\n") for block in prompt.split("\n\n")]
        sections = {title: lines for title, *lines in blocks}
        self.table = sections["THE TABLE"]
        self.heading, self.words = self.table[0], "\n".join(self.table)
        self.moves = [line.partition(": ")[2] for line in sections["YOUR LEGAL MOVES"]]
        self.menu = sections.get("OR AN OFFER", [])
        at = next(at for at, line in enumerate(self.table) if re.match(r"p\d \(you", line))
        self.own = self.table[at:]
        self.talks = "speak at the sit-down" in self.words

    def starting(self, *verbs: str) -> list[str]:
        return [move for move in self.moves if move.startswith(verbs)]


class ScriptedPlayer:
    """With `standing_answers`, it accepts mutual promises by order. Other offers it reads."""

    def __init__(self, seed: int, standing_answers: bool = True) -> None:
        self.dice, self.standing_answers = random.Random(seed), standing_answers

    def __call__(self, chat: list[dict[str, str]]) -> str:
        rules, turn = chat[0]["content"], Turn(chat[1]["content"])
        orders, skip = (self.bootleggers if "BOOTLEGGERS" in rules else self.nostra_city)(turn)
        if "You only speak" in rules:
            orders, skip = [], [kind for kind in skip if kind.startswith("talk")]
        if turn.talks:
            orders = [self.talk(turn), *orders]
        elif not (orders and self.is_legal(turn, orders[0])):
            orders = [self.dice.choice(turn.moves)]
        first = orders[0] if isinstance(orders[0], dict) else {"move": orders[0]}
        reply = first | {"then": orders[1:], "skip": skip}
        if self.standing_answers:
            kinds = [kind for kind in MUTUAL if re.search(rf"\b{kind}:", rules)]
            reply["accept"] = [{"give": {kind: True}, "ask": {kind: True}} for kind in kinds]
        return json.dumps(reply)

    def is_legal(self, turn: Turn, order: str) -> bool:
        return any(order in (move, move.partition(" (")[0]) for move in turn.moves)

    def chance(self, odds: float) -> bool:
        return self.dice.random() < odds

    def talk(self, turn: Turn) -> Any:
        if "refuse" in turn.moves:
            return self.dice.choice(turn.moves)
        either = "".join(line for line in turn.menu if line.startswith("give or ask:"))
        kinds = [kind for kind in MUTUAL if re.search(rf"\b{kind}(, \w+)* = true", either)]
        if not (kinds and self.chance(OFFERING)):
            return "pass"
        partner, terms = self.dice.choice(re.findall(r"p\d", turn.menu[0])), self.dice.choice(kinds)
        return {"offer": {"to": partner, "give": {terms: True}, "ask": {terms: True}}}

    def card(self, turn: Turn) -> str:
        cards = turn.starting("play ")
        return self.dice.choice(cards) if cards and self.chance(PLAYING) else "pass"

    def bootleggers(self, turn: Turn) -> tuple[list[Any], list[str]]:
        """It attends the sit-down after production, when it knows what it has to sell."""
        phase, orders = turn.heading.partition(": ")[2], list[Any]()
        skip = ["influence", "talk before influence", "talk after dispatch"]
        skip += ["talk after production"] * (phase == "talk after production")
        skip += ["cards"] * (not ("holds" in turn.own[1] and self.chance(WATCHING)))
        markers = _number(r", markers (\d+)", turn.own[0])
        if takes := turn.starting("take "):
            card = self.dice.choice(takes)
            orders += [card, *["take two dice"] * (card == "take double still improvement")]
            dice = card.endswith("still improvement") + ("double still" in card or "dice" in card)
            orders += ["add a die to the family still"] * dice
            markers += card.endswith("influence") + (card == "take double influence")
        elif spares := turn.starting("add a die", "improve "):
            orders.append(self.dice.choice(spares))
        elif turn.starting("play "):
            orders.append(self.card(turn))
        if phase in ("picks", "talk before influence", "influence"):
            orders += self.placements(turn, markers)
        elif "loading" in phase or phase in ("talk after production", "dispatch"):
            orders += self.shipments(turn, phase not in ("window after loading", "dispatch"))
        return orders, skip

    def placements(self, turn: Turn, markers: int) -> list[str]:
        bars = re.findall(r"^(.*) \(\w+.*\): .*markers (\d+)/(\d+)", turn.words, re.MULTILINE)
        free = [name for name, placed, circles in bars if int(placed) + markers <= int(circles)]
        return [f"place influence at {self.dice.choice(free)}"] * markers if free else []

    def shipments(self, turn: Turn, loading: bool) -> list[str]:
        crates, loads = _number(r"crates (\d+)", turn.own[0]), []
        trucks = [(int(a), int(b)) for a, b in re.findall(r"\((\d+)/(\d+)", turn.own[1])]
        for room in sorted((room for held, room in trucks if loading and not held), reverse=True):
            if crates:
                loads.append(f"load {min(room, crates)}")
                crates -= min(room, crates)
        bars = re.findall(r"^(.*) \(open\):", turn.words, re.MULTILINE)
        loaded = len(loads) + sum(held > 0 for held, _ in trucks) if bars else 0
        return loads + [f"send the truck to {self.dice.choice(bars)}" for _ in range(loaded)]

    def nostra_city(self, turn: Turn) -> tuple[list[Any], list[str]]:
        """It attends both sit-downs, and plans the phase that follows each."""
        phase = turn.heading.split(", ")[2].partition(":")[0]
        bills = _listed(r"bills \d+ \[(.*?)\]", turn.own[0])
        crew = [name for name, notes in _cards(turn.own[1]) if "BUSY" not in notes]
        armed = re.search("Shame|Hit|Burglary|Takeover|Intimidation", turn.own[0])
        skip = ["paybacks"] * (not (armed and self.chance(WATCHING)))
        skip += [phase] * (phase.startswith("talk") or phase in ("business", "meeting", "trial"))
        orders: list[Any] = [self.card(turn)] if "play a payback" in turn.heading else []
        if "settle the share" in turn.heading:
            orders += self.shares(turn)
            skip = skip[:-1] if self.collection(turn, crew[1:]) else skip
        elif (
            turn.starting("take back", "discard", "aim at", "make ") or "in answer" in turn.heading
        ):
            orders.append(self.dice.choice(turn.moves))
            orders += self.bribe(crew, bills) if turn.starting("take back") else []
            skip += ["trial"] * bool(turn.starting("take back"))
        elif phase.endswith("business"):
            orders += self.collection(turn, crew)
            skip.append("business")
        elif phase.endswith("meeting"):
            orders += self.bid(turn, crew, bills)
            skip.append("meeting")
        elif phase.endswith("trial"):
            orders += self.bribe(crew, bills)
            skip.append("trial")
        return orders or ["pass"] * ("pass" in turn.moves and not turn.talks), skip

    def collection(self, turn: Turn, crew: list[str]) -> list[str]:
        turfs = [name for name, notes in _cards(turn.own[2]) if "BUSY" not in notes]
        traffics = [turf for turf in turfs if re.search(" (vice|drugs|gambling)$", turf)]
        choices = [
            (business, turf)
            for turf in traffics
            for business in (turf.split()[-1], f"the {turf.rpartition(' ')[0]} racket")
            if f"collect on {business}" in turn.moves
            or not (turn.starting("collect") or f"stops {business}" in turn.words)
        ]
        if not (choices and len(crew) > 1):
            return []
        business, turf = self.dice.choice(choices)
        return [f"collect on {business}", f"commit {self.dice.choice(crew)}", f"commit {turf}"]

    def shares(self, turn: Turn) -> Iterator[str]:
        takings = _listed(r"takings \d+ \[(.*?)\]", turn.words)
        owed = re.findall(r"(\d+) to p(\d)", turn.words.partition("owed: ")[2].split("\n")[0])
        me = int(turn.own[0][1])
        for due, seat in sorted(owed, key=lambda share: (int(share[1]) - me) % 10):
            if self.chance(0.2):
                yield f"withhold the rest from p{seat}"
                continue
            for _ in range(min(int(due), len(takings))):
                yield f"give {takings.pop(0)} to p{seat}"

    def bid(self, turn: Turn, crew: list[str], bills: list[str]) -> list[str]:
        spaces = re.findall(r"^space (\d): (?!empty)", turn.words, re.MULTILINE)
        orders = []
        for space, wiseguy in zip(
            self.dice.sample(spaces, min(len(spaces), 2)), crew, strict=False
        ):
            if bills and (not orders or len(crew) > 2):
                staked = [bills.pop() for _ in range(self.dice.randint(1, (len(bills) + 1) // 2))]
                orders += [f"bid on space {space}", f"commit {wiseguy}"]
                orders += [f"add {bill} to the bid" for bill in staked]
                orders += ["seal the bid"] * bool(bills)
        return orders

    def bribe(self, crew: list[str], bills: list[str]) -> list[str]:
        if not (crew and bills and self.chance(0.7)):
            return []
        return [f"commit {self.dice.choice(crew)}", f"bribe with {self.dice.choice(bills)}"]


def _number(pattern: str, line: str) -> int:
    return int(found[1]) if (found := re.search(pattern, line)) else 0


def _listed(pattern: str, line: str) -> list[str]:
    return found[1].split(", ") if (found := re.search(pattern, line)) else []


def _cards(line: str) -> list[tuple[str, str]]:
    return re.findall(r"([^,( ][^,(]*?)(?: \((.*?)\))?(?:, |$)", line)
