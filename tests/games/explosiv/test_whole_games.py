"""Rounds, the end, the deck and the options, over whole games."""

from collections import Counter

import pytest

import mobzoo
from tests.games.explosiv.table import events, move, position, random_game

ROUNDS = [(2, 5), (3, 4), (4, 3)]


def suitcases(env):
    return [event.values["value"] for event in events(env, "suitcase")]


@pytest.mark.parametrize(("players", "rounds"), ROUNDS)
def test_the_game_ends_when_the_deck_cannot_fill_a_round(players, rounds):
    env = random_game(players)
    assert len(events(env, "round")) == rounds
    assert len(events(env, "play")) + len(events(env, "discard")) == rounds * players * 8
    assert max(Counter(suitcases(env)).values()) == 2


@pytest.mark.parametrize(("players", "rounds"), ROUNDS)
def test_the_start_moves_clockwise_through_all_decks(players, rounds):
    starters = [event.seat for event in events(random_game(players, decks=2), "round")]
    assert starters == [number % players for number in range(2 * rounds)]


def test_each_deck_is_all_sixteen_cards_shuffled_anew():
    drawn = suitcases(random_game(3, decks=2))
    assert sorted(drawn[:16]) == sorted(drawn[16:]) == sorted([*range(1, 9)] * 2)
    assert drawn[:16] != drawn[16:]


def test_the_most_decks_can_be_played_to_the_end():
    batch = mobzoo.batch("explosiv", 1, 2, seed=0, decks=100, components={"explosives": [8] * 16})
    step, decisions = batch.reset(), 0
    while not step.done[0]:
        step, decisions = batch.step(batch.random_actions()), decisions + 1
    assert decisions > 7000
    assert step.final_scores.min() > 127


@pytest.mark.parametrize(
    ("scores", "rewards"),
    [([0, 9, -3, 4], [-1 / 3, 1, -1 / 3, -1 / 3]), ([3, 9, 0, 4], [1 / 3, 1 / 3, -1 / 3, -1 / 3])],
    ids=["alone", "shared"],
)
def test_the_highest_score_wins(scores, rewards):
    env = position(hands={0: [1], 1: [], 2: [], 3: []})
    env._state.round = 2
    env._state.scores[:] = scores
    move(env, "play 1 on row 1")
    assert all(env.terminations.values())
    assert list(env.rewards.values()) == pytest.approx(rewards)


def fits(row, seat, card):
    return (not row or row[-1][0] != seat) and (card == 8 or card not in [c for _, c in row])


def winner_of(row, players):
    claims = []
    for seat in range(players):
        cards = sorted((card for owner, card in row if owner == seat), reverse=True)
        claims.append((sum(cards) + 2 * (bool(row) and row[-1][0] == seat), cards))
    return claims.index(max(claims)) if claims.count(max(claims)) == 1 else None


def referee(history, players, longest_explodes):
    """Follow a game with lists in place of bits, object to any foul, and return the scores."""
    scores, hands = [0] * players, []
    for event in history:
        if event.kind == "round":
            assert not any(hands)
            hands, rows, values = [set(range(1, 9)) for _ in range(players)], [], []
            turn = event.seat
        elif event.kind == "suitcase":
            rows.append([])
            values.append(event.values["value"])
        elif event.kind in ("play", "discard"):
            assert event.seat == turn
            card = event.values["card"]
            if event.kind == "play":
                assert fits(rows[event.values["row"] - 1], turn, card)
                rows[event.values["row"] - 1].append((turn, card))
            else:
                assert not any(fits(row, turn, held) for row in rows for held in hands[turn])
            hands[turn].remove(card)
            turn = (turn + 1) % players
            if not any(hands):
                bomb_from = max(map(len, rows)) if longest_explodes else 8
                for row, value in zip(rows, values, strict=True):
                    if (seat := winner_of(row, players)) is not None:
                        scores[seat] += value - 9 if len(row) >= bomb_from else value
    return scores


@pytest.mark.parametrize("explode", ["eighth", "longest"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_random_games_satisfy_a_plainly_written_referee(players, explode):
    for seed in range(25):
        env = random_game(players, seed, explode=explode)
        longest = players == 2 or explode == "longest"
        assert referee(env.view().events, players, longest) == env.scores


def test_a_component_file_replaces_the_deck(tmp_path):
    cards = [2] * 5 + [7] * 11
    (tmp_path / "mine.toml").write_text(f"explosives = {cards}")
    assert sorted(suitcases(random_game(3, components=tmp_path / "mine.toml"))) == cards


@pytest.mark.parametrize(
    ("cards", "cause"),
    [
        ([1] * 15, "must be 16 cards, not 15"),
        ([1] * 15 + [9], r"explosives\[16\].* 8, not 9"),
        ([0] + [1] * 15, r"explosives\[1\].* 1, not 0"),
        ([1.5] * 16, "whole number"),
    ],
)
def test_a_wrong_deck_is_refused(tmp_path, cards, cause):
    (tmp_path / "mine.toml").write_text(f"explosives = {cards}")
    with pytest.raises(mobzoo.MobZooError, match=cause):
        mobzoo.env("explosiv", components=tmp_path / "mine.toml")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"players": 5}, "from 2 to 4"),
        ({"decks": 0}, "decks"),
        ({"decks": 101}, "100"),
        ({"explode": "ninth"}, "'eighth' or 'longest'"),
    ],
)
def test_a_wrong_option_is_refused(options, cause):
    with pytest.raises(mobzoo.MobZooError, match=cause):
        mobzoo.env("explosiv", **options)
