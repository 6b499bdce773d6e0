"""The completeness check finds each way in which an observation can miss a public fact."""

from dataclasses import replace

import numpy as np
import pytest

from examples import bribes
from mobzoo.core.compiler import rule
from mobzoo.core.layout import squash
from mobzoo.core.state import seat_after
from mobzoo.testing import CHECKS, SUBPROCESS_CHECKS, check_game, check_observations

ROUNDS = {"The hands tell": ("rounds", "round")}
BY_FAVOUR = np.linspace(0, 1, 2 * 50 + 1)


@rule
def observe_badly(state, seat, out):
    """It forgets the favour during the bids, nets the scores, and can't take every record."""
    bribes.observe(state, seat, out)
    out.table.favour = 0 if state.bidding else BY_FAVOUR[state.favour]
    for steps in range(state.players):
        lead = state.scores[seat_after(state, seat, steps)] - state.scores[seat]
        out.seats[steps].score = squash(lead, 8)
    # In play the first seat to speak follows from the round, so this index is 0.
    if not state.bidding and not state.over:
        out.table.bidding += BY_FAVOUR[(state.seat - state.round % state.players) << 40]


@pytest.fixture
def faults(register_game):
    def of(**changes):
        register_game(replace(bribes.GAME, name="faulty", **changes))
        with pytest.raises(AssertionError) as caught:
            check_observations("faulty")
        return {line.split("`")[1]: line for line in str(caught.value).splitlines()[1:]}

    return of


def test_a_field_and_an_option_that_nobody_observes_are_named(faults):
    assert faults(unobserved={}) == {
        field: f"`{field}`: 100.0% of its changes show in no observation"
        for field in ("rounds", "round")
    }


def test_a_fact_missed_in_one_phase_or_hidden_by_a_net_is_found_without_a_crash(faults):
    found = faults(observe=observe_badly, unobserved=ROUNDS)
    assert set(found) == {"favour", "scores"}
    assert not any("100.0%" in line for line in found.values())


@pytest.mark.parametrize("field", ["favour", "favours", "misspelt"])
def test_an_exception_that_is_not_needed_is_a_fault(field, faults):
    found = faults(unobserved={**ROUNDS, "No reason": (field,)})
    assert list(found) == [field]
    assert "is declared" in found[field]


def test_check_game_asks_for_it_only_of_a_game_that_declares(register_game, monkeypatch):
    for checks in (CHECKS, SUBPROCESS_CHECKS):
        for name in checks:
            monkeypatch.setitem(checks, name, lambda *setups: None)
    register_game(replace(bribes.GAME, name="silent", unobserved=None))
    register_game(replace(bribes.GAME, name="declaring", unobserved={}))
    check_game("silent")
    with pytest.raises(AssertionError, match="`round`"):
        check_game("declaring")
