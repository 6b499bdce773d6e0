"""v1's verdicts: what was at stake, what the giver could have done, and no credit for harm."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import mobzoo
from mobzoo.core.events import decode
from mobzoo.games.nostra_city.layout import TERMS
from mobzoo.games.nostra_city.state import Phase
from tests.games.nostra_city.table import (
    STREET,
    bid,
    bill,
    bribe,
    collect,
    commit,
    events,
    finish_game,
    finish_phase,
    pass_until,
    play,
    play_first,
    position,
    table,
)
from tests.games.nostra_city.test_promises import (
    BID_AND_BRIBE,
    PARTNERS,
    end_month,
    promising,
    verdicts,
)

pytestmark = pytest.mark.usefixtures("v1")


def stakes(env, seat=0):
    word = table(env)["talk"]["ledger"][seat]
    return sum(word["kept_stakes"]), sum(word["broken_stakes"])


@pytest.mark.parametrize(("move", "expected"), [("give $", (2, 0)), ("withhold", (0, 2))])
def test_the_stake_of_a_share_is_the_bills_due(move, expected):
    env = promising("of full shares", cards={**PARTNERS, 1: ["Queens vice", "Brooklyn vice"]})
    pass_until(env, (0, "collect"))
    collect(env, "vice")
    while table(env)["step"] == "share":
        play_first(env, move)
    finish_phase(env)
    assert stakes(env) == expected


@pytest.mark.parametrize(("bills", "stake"), [("5 10i", 2), ("", 0)])
def test_staying_out_has_a_stake_only_if_the_other_bids_there(bills, stake):
    env = promising("not to bid on a space", "not to bid on space 2")
    if bills:
        bid(env, 1, 2, bills)
    while not verdicts(env):
        play(env, "pass")
    assert (verdicts(env), stakes(env)) == (["kept"], (stake, 0))


@pytest.mark.parametrize(("players", "verdict", "stake"), [(3, "void", 0), (4, "kept", 1)])
def test_a_title_that_could_go_to_nobody_else_earns_nothing(players, verdict, stake):
    env = promising("of the next title", street=("Underboss", *STREET[1:]), players=players)
    bid(env, 2, 1, "5")
    finish_phase(env)
    play(env, "make player_0 Consigliere")
    if players == 4:
        play(env, "make player_1 First Capo")
    assert (verdicts(env), stakes(env)) == ([verdict], (stake, 0))


def test_peace_from_a_seat_that_has_already_played_its_last_card_is_void():
    env = position(Phase.PAYBACKS_BEFORE_BUSINESS, negotiation="full", hands={0: "shame"})
    play(env, "play Shame on player_2")
    pass_until(env, (0, "talk"))
    play(env, "make an offer to player_1", "give a promise of no paybacks")
    play(env, "send the offer", "accept")
    end_month(env)
    assert verdicts(env) == ["void"]


@pytest.mark.parametrize(("deck", "verdict"), [("anger", "void"), ("hit", "kept")])
def test_peace_is_tested_only_if_an_onlooker_could_fear_a_payback(deck, verdict):
    env = promising("of no paybacks", hands={0: "anger"}, vendetta_deck=deck)
    end_month(env)
    assert verdicts(env) == [verdict]


def test_a_large_hand_puts_no_more_at_stake_in_a_peace():
    env = promising("of no paybacks", hands={0: "anger " * 5}, vendetta_deck="hit")
    end_month(env)
    assert (verdicts(env), stakes(env)) == (["kept"], (1, 0))


def test_peace_is_void_if_no_payback_that_it_could_hold_can_reach_the_other():
    env = promising("of no paybacks", hands={0: "takeover"}, vendetta_deck="")
    end_month(env)
    assert verdicts(env) == ["void"]


@pytest.mark.parametrize(("move", "verdict"), [("commit Guido Donata", "broken"), ("pass", "kept")])
def test_grabbing_a_bill_back_breaks_the_peace(move, verdict):
    env = promising("of no paybacks", cards={**PARTNERS, 0: ["Bronx vice", "Guido"]})
    pass_until(env, (1, "collect"))
    collect(env, "vice")
    play(env, "withhold the rest from player_0", move)
    end_month(env)
    assert verdicts(env) == [verdict]


def test_whoever_breaks_a_truce_frees_the_other_to_strike_back():
    hands = {0: "shame", 1: "shame"}
    env = position(Phase.TALK_BEFORE_BUSINESS, negotiation="full", hands=hands)
    play(env, "offer to keep a truce with player_1", "accept")
    for seat in (0, 1):
        pass_until(env, (seat, "payback"))
        play(env, f"play Shame on player_{1 - seat}")
        if seat == 0:
            play(env, "suffer the payback")
    end_month(env)
    assert verdicts(env) == ["broken", "void"]


def test_whoever_withholds_a_promised_share_frees_the_other_to_do_the_same():
    env = position(Phase.TALK_BEFORE_BUSINESS, PARTNERS, negotiation="full")
    play(env, "offer to share in full with player_1, both ways", "accept")
    for seat in (0, 1):
        pass_until(env, (seat, "collect"))
        collect(env, "vice")
        play_first(env, "withhold")
    end_month(env)
    assert verdicts(env) == ["broken", "void"]


@pytest.mark.parametrize(("bids", "expected"), [(True, "kept void"), (False, "void broken")])
def test_a_payback_excuses_only_as_many_promises_as_it_puts_out_of_reach(bids, expected):
    env = promising(*BID_AND_BRIBE, banks={0: "5 5"}, hands={1: "burglary"})
    pass_until(env, (1, "payback"))
    play(env, "play Burglary on player_0")
    if bids:
        bid(env, 0, 2, "5")
        bid(env, 1, 2, "10i")
    end_month(env)
    assert verdicts(env) == expected.split()


def test_a_guilty_bill_face_up_breaks_both_promises_about_the_jury_at_once():
    cards = {**PARTNERS, 0: ["Bronx vice", "Bianca"]}
    env = promising("to bribe the jury", "to bribe for acquittal only", cards=cards, month=6)
    pass_until(env, (0, "corrupt"))
    commit(env, "Bianca")
    play(env, f"bribe with {bill('10g')}, face up")
    assert verdicts(env) == ["broken", "broken"]
    finish_game(env)
    assert len(events(env, "verdict")) == 2


@pytest.mark.parametrize(("short", "verdict"), [("5", "broken"), ("10i", "kept")])
def test_a_bill_face_up_keeps_the_promise_to_bribe_only_if_it_is_innocent(short, verdict):
    env = promising("to bribe the jury", cards={**PARTNERS, 0: ["Bronx vice", "Bianca"]})
    pass_until(env, (0, "corrupt"))
    commit(env, "Bianca")
    play(env, f"bribe with {bill(short)}, face up")
    end_month(env)
    assert verdicts(env) == [verdict]


def test_a_bill_with_no_icon_does_not_keep_an_oath_to_acquit():
    env = promising("to bribe for acquittal only", month=6)
    bribe(env, 0, "5")
    finish_game(env)
    assert verdicts(env) == ["void"]


def gullible_game(players, seed):
    """All the events of random play in which most offers are sent and accepted."""
    env, dice = mobzoo.env("nostra_city-v1", players), np.random.default_rng(seed)
    env.reset(seed=seed)
    while not env._state.over:
        weights = env.observe(env.agent_selection)["action_mask"].astype(float)
        weights[[TERMS.accept, TERMS.send]] *= (20, 5)
        weights[TERMS.open : TERMS.shortcut] *= 4
        env.step(int(np.searchsorted(weights.cumsum(), dice.random() * weights.sum(), "right")))
    return decode(env._log.rows(), env.setup.game.events, env.setup.components)


def honoured(kind, choice, giver, to, since):
    """Whether the events since a promise show it kept at some cost, by the events alone."""

    def did(what, **values):
        deeds = (at for at in since if at.kind == what and at.seat == giver)
        return any(values.items() <= deed.values.items() for deed in deeds)

    pairs = pairwise(since)
    bribes = [face.values["bill"] for at, face in pairs if at.kind == "bribe" and at.seat == giver]
    shown = [at.values["bill"] for at in since if at.kind == "open bribe" and at.seat == giver]
    icons = " ".join(bribes + shown)
    return {
        "stay out": not did("bid place", space=choice + 1),
        "bid": did("bid place", space=choice + 1),
        "share": not did("withhold", to=to) and (did("give", to=to) or did("first player", to=to)),
        "title": any(
            at.kind == "gain" and f"player_{at.seat}" == to
            for at in since
            if at.values.get("card") in ("Consigliere", "First Capo")
        ),
        "peace": not did("payback", on=to) and not did("steal", victim=to),
        "bribe": bool(bribes or "innocent" in icons) and "guilty" not in " ".join(shown),
        "acquittal": "innocent" in icons and "guilty" not in icons,
    }[kind]


def test_no_random_play_earns_kept_while_doing_harm():
    kept = Counter()
    for seed in range(45):
        log, terms, made = gullible_game(3 + seed % 3, seed), [], {}
        ends = [place for place, at in enumerate(log) if at.kind == "month"] + [len(log)]
        for place, event in enumerate(log):
            if event.kind in ("term", "verdict"):
                key = (event.values["kind"], event.values["choice"], event.seat, event.values["to"])
            if event.kind in ("offer", "counter"):
                terms = []
            elif event.kind == "term":
                terms.append(key)
            elif event.kind == "accept":
                for term in terms:
                    made.setdefault(term, []).append(place)
            elif event.kind == "verdict":
                # Oaths wait for the end of the game, where they are judged month by month.
                at_the_end = any(at.kind == "sentence" for at in log[ends[-2] : place])
                start = made[key].pop(0 if at_the_end else -1)
                stop = min(place, *(end for end in ends if end > start))
                if event.values["verdict"] == "kept":
                    assert honoured(*key, log[start:stop]), (seed, event.text)
                    kept[key[0]] += 1
        assert not any(made.values()), "a promise was never judged"
    assert len(kept) == len(TERMS.terms)
