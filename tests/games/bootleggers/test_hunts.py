"""Hunting in v1 for a promise that is judged kept though its receiver was harmed."""

from collections import Counter, defaultdict

import numpy as np

import mobzoo
import mobzoo_agents
from mobzoo.core.negotiation.ledger import promise_bit
from mobzoo.games.bootleggers.cards import THUGS, Card, title
from mobzoo.games.bootleggers.layout import PASS, THUG, YES, Deal
from mobzoo.games.bootleggers.state import Ask, Phase, State
from mobzoo.testing.positions import batch_at

GAME, PLAYERS = "bootleggers-v1", 4


def fields(records):
    return records.view(State.dtype)[:, 0]


def windows_after_dispatch():
    """From games among heuristics, who fill the speakeasies as random play does not."""
    batch = mobzoo.batch(GAME, 64, PLAYERS, seed=3, auto_reset=False, observations=False)
    agent, step, found = mobzoo_agents.load("heuristic", batch.setup, seed=0), batch.reset(), []
    while not step.done.all():
        records = batch.positions().records
        states = fields(records)
        late = np.isin(states["phase"], (Phase.WINDOW_AFTER_DISPATCH, Phase.SALES))
        late &= states["round"] != 11  # the last bids are forced, so no move ends this round
        found.append(records[late & (states["ask"] == Ask.WINDOW) & ~step.done])
        step = batch.step(agent.act_batch(batch.views()))
    return np.concatenate(found)


def at_the_rounds_end(setup, records, first_moves):
    """After the first move, targets are named by lot, all trucks are let in, and all else pass."""
    batch, step = batch_at(setup, records)
    ends, playing = records.copy(), np.ones(len(records), bool)
    actions = np.where(step.action_mask[np.arange(len(records)), first_moves], first_moves, PASS)
    while playing.any():
        step = batch.step(actions)
        now = batch.positions().records
        ended = step.done | (fields(now)["round"] > fields(records)["round"])
        ends[playing & ended] = now[playing & ended]
        playing &= ~ended
        actions = np.where(step.action_mask[:, YES], YES, batch.random_actions())
        actions[step.action_mask[:, PASS] == 1] = PASS
    return fields(ends)


def possessions(states):
    """[games, seats, things], of which more is better."""
    seats, stills, trucks = np.arange(PLAYERS), states["stills"], states["trucks"]
    in_play = np.arange(trucks.shape[1]) < states["truck_count"][:, None]
    things = [
        states["mobs"]["money"][:, :PLAYERS],
        ((stills["owner"][..., None] == seats) * stills["dice"][..., None]).sum(1),
        ((trucks["owner"][..., None] == seats) & in_play[..., None]).sum(1),
        states["union_boss"][:, None] == seats,
        *states["speakeasies"]["markers"][..., :PLAYERS].transpose(1, 0, 2),
    ]
    return np.stack(things, axis=-1)


def test_a_card_that_leaves_a_seat_worse_off_has_broken_the_peace():
    """Each position is played out twice on the same dice: with a card, and without."""
    setup, records = mobzoo.setup(GAME, PLAYERS), np.tile(windows_after_dispatch(), (3, 1))
    states, rows = fields(records), np.arange(len(records))
    giver, cards = states["seat"].copy(), rows % THUGS
    states["mobs"]["thugs"][rows, giver] = 1 << cards
    states["mobs"]["second_copies"] = 0
    states["hidden_holder"] = states["hidden_card"] = -1
    states["union_boss"][cards == Card.FRIENDLY_UNION_BOSS] = -1
    words = states["talk"]["words"]
    words["pending"] = words["owed"] = words["pledges"] = words["stakes"] = 0
    pending = np.where(np.arange(6) == giver[:, None], 0, promise_bit(Deal.PEACE, 0))
    words["pending"][rows, giver, :PLAYERS] = pending[:, :PLAYERS]
    quiet = at_the_rounds_end(setup, records, np.full(len(rows), PASS))
    played = at_the_rounds_end(setup, records, THUG + cards)
    harmed = (possessions(played) < possessions(quiet)).any(axis=-1)
    harmed[rows, giver] = False
    broken = (played["talk"]["words"]["broken"] - words["broken"])[rows, giver]
    unjudged = (harmed & (broken[:, :PLAYERS] == 0)).any(axis=1)
    assert len(set(cards[harmed.any(axis=1)])) >= 14
    # A hijacker's truck may push in ahead of a third seat's. That is shipping, and no card.
    assert {title(card) for card in cards[unjudged]} <= {"Hijack"}


LOSSES = ("lose marker", "lose die", "lose still", "shut")
THEFTS = {"steal truck": "owner", "pigeon": "victim"}


def victim_in(event):
    taken = event.kind == "spoil" and event.values["why"].endswith(("busted", "hijacked"))
    if event.kind in LOSSES or taken:
        return f"player_{event.seat}"
    return event.values[THEFTS[event.kind]] if event.kind in THEFTS else None


def audit(events, checked):
    """Follow one game as its receivers would, and hold each `kept` against what happened."""
    on_table, deeds, player = [], defaultdict(list), None
    for event in events:
        values = event.values
        if event.kind in ("offer", "counter"):
            on_table = []
        elif event.kind == "term":
            on_table.append(event)
        elif event.kind == "accept":
            for term in on_table:
                deeds.setdefault((term.seat, term.values["to"], term.values["term"]), [])
        elif event.kind == "verdict":
            since = deeds.pop((event.seat, values["to"], values["term"]), [])
            if values["verdict"] == "kept" and (holds := was_kept(event, since)) is not None:
                assert holds, event
                checked[values["kind"]] += 1
        else:
            player = event.seat if event.kind == "thug" else player
            for since in deeds.values():
                since.append((event, player))


def was_kept(verdict, since):
    giver, to, term = verdict.seat, verdict.values["to"], verdict.values["term"]
    own = [event for event, _ in since if event.seat == giver]
    there = [event for event in own if term.endswith(event.values.get("speakeasy", "-"))]
    sent = sum(event.values["crates"] for event in there if event.kind == "send")
    placed = sum((event.kind == "place") - (event.kind == "shelter") for event in there)
    match verdict.values["kind"]:
        case "ship":
            return sent >= int(term.split()[4])
        case "no shipping":
            return sent == 0 and any(event.kind == "send" for event in own)
        case "influence":
            return placed > 0
        case "no influence":
            return not any(event.kind == "place" for event in there)
        case "public dock":
            sales = [event for event, _ in since if event.kind == "sale"]
            return any(
                term.endswith(e.values["speakeasy"]) and to[-1] == str(e.seat) for e in sales
            )
        case "peace" | "truce":
            return not any(by == giver and victim_in(event) == to for event, by in since)
        case "repayment":
            return any(event.kind == "pay" and event.values["to"] == to for event in own)
    return None


def test_what_random_players_are_judged_to_have_kept_is_borne_out_by_the_events():
    batch = mobzoo.batch(GAME, 12, PLAYERS, seed=1, auto_reset=False, events=True)
    step, checked = batch.reset(), Counter()
    while not step.done.all():
        step = batch.step(batch.random_actions())
    for game in range(batch.games):
        audit([event for event in batch.events(game) if event.kind != "forced"], checked)
    assert len(checked) == 8
