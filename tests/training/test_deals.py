import csv
import io
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import mobzoo
import mobzoo_agents
import mobzoo_training
from mobzoo_training import deals
from mobzoo_training.deals.reading import measured

TABLES, PLAYERS = 3, 4
NAMES = ['a, "the first"', "b\nb", "ç", "d"]
ANSWERS = {"counter": "countered", "accept": "accepted", "refuse": "refused"}
BOTH_GAMES = pytest.mark.parametrize("game", ["bootleggers", "bootleggers-v1", "nostra_city"])


@cache
def play(game, **options):
    """Random moves make every kind of offer; the heuristic's make promises that matter."""
    setup = mobzoo.setup(game, PLAYERS, **options)
    batch = mobzoo.batch(setup, TABLES * PLAYERS, seed=5, auto_reset=False, events=True)
    rat, step = mobzoo_agents.load("heuristic:style=rat", setup, seed=0), batch.reset()
    while not step.done.all():
        actions, turn = batch.random_actions(), ~step.done & (step.seat % 2 == 0)
        actions[turn] = rat.act_batch(batch.views(turn, events=False))
        step = batch.step(actions)
    entrant = np.array([[np.roll(range(PLAYERS), turn) for turn in range(PLAYERS)]] * TABLES)
    return batch, SimpleNamespace(table=np.arange(TABLES) + 10, entrant=entrant)


def log_of(batch, played):
    text = (
        deals.csv_header(batch.setup) + deals.csv_rows(deals.read(batch), played, NAMES)
    ).decode()
    return list(csv.DictReader(io.StringIO(text, newline="")))


def seat(name):
    return int(name.removeprefix("player_"))


def follow(events):
    """One game's rows and counts, worked out event by event as a player would."""
    rows, on_table, pending, betrayers = [], [], [], defaultdict(set)
    counts, sit_down, number, counter = defaultdict(Counter), 0, 0, 0

    def count(name, who, part, whole=1):
        counts[name][who, 0] += part
        counts[name][who, 1] += whole

    for event in events:
        kind, values = event.kind, event.values
        sit_down += kind == "sit-down"
        if kind in (*ANSWERS, "withdraw") and on_table:
            author, accepted = on_table[0]["author"], kind == "accept"
            count("accepted", author, accepted)
            count("accepts", event.seat, accepted)
            if author in betrayers[event.seat]:
                count("accepted_by_victims", author, accepted)
                count("accepts_betrayers", event.seat, accepted)
            for row in on_table:
                row["answer"] = ANSWERS.get(kind, "broken off")
                if accepted and row["term"].startswith("a promise"):
                    row["verdict"] = "pending"
                    pending.append((row, row["receiver"] in betrayers[row["giver"]]))
            on_table = []
        if kind in ("offer", "counter"):
            number, counter = (number + 1, 0) if kind == "offer" else (number, counter + 1)
            offer = {
                "sit_down": sit_down,
                "offer": number,
                "counter": counter,
                "author": event.seat,
            }
            count("offers" if kind == "offer" else "counter_offers", event.seat, 1, 0)
        elif kind == "term":
            term = {"giver": event.seat, "receiver": seat(values["to"]), "kind": values["kind"]}
            blank = {"answer": "", "verdict": "", "judged_after": ""}
            on_table.append({**offer, **term, "term": values["term"], **blank})
            rows.append(on_table[-1])
        elif kind == "verdict" and "verdict" in values:
            to, verdict, debt = seat(values["to"]), values["verdict"], values["kind"] == "payment"
            like = [
                (row, grudge)
                for row, grudge in pending
                if (row["giver"], row["receiver"], row["kind"]) == (event.seat, to, values["kind"])
                and row["verdict"] == "pending"
                and (debt or row["term"] == values["term"])
            ]
            assert like
            for row, grudge in like if debt else like[:1]:
                row.update(verdict=verdict, judged_after=sit_down)
                count("promises", event.seat, 1, 0)
                count("broken", event.seat, verdict == "broken", 0)
                count("betrayed", to, verdict == "broken", 0)
                for name in ["kept"] + ["kept_to_betrayers"] * grudge:
                    count(name, event.seat, verdict == "kept", verdict != "void")
            if verdict == "broken":
                betrayers[to].add(event.seat)
        elif kind in ("payback", "at marker", "at seat", "at still", "at truck"):
            (victim,) = (seat(v) for v in values.values() if str(v).startswith("player_"))
            if victim != event.seat:
                known = betrayers[event.seat]
                count("revenge", event.seat, (PLAYERS - 1) * (victim in known), len(known))
    return rows, counts


def counted(batch):
    counts = deals.read(batch).counts.reshape(batch.games, PLAYERS, -1, 2)
    return {ratio.name: counts[:, :, at] for at, ratio in enumerate(measured(batch.setup))}


@BOTH_GAMES
@pytest.mark.parametrize("options", [{"counters": 3}, {"max_cycles": 70}], ids=["whole", "cut"])
def test_the_log_holds_every_term_with_its_answer_and_verdict(game, options):
    batch, played = play(game, **options)
    log = log_of(batch, played)
    expected = [
        {"game": 10 * PLAYERS + index, **row}
        for index in range(batch.games)
        for row in follow(batch.events(index))[0]
    ]
    assert [{key: row[key] for key in expected[0]} for row in log] == [
        {key: str(value) for key, value in row.items()} for row in expected
    ]
    for row in log:
        rotation = int(row["game"]) % PLAYERS
        for side in ("giver", "receiver"):
            assert row[f"{side}_agent"] == NAMES[(int(row[side]) - rotation) % PLAYERS]
    cut = "max_cycles" in options
    assert {row["verdict"] for row in log} == {"", "kept", "broken", "void", *["pending"] * cut}
    assert {row["answer"] for row in log} >= {*ANSWERS.values(), "broken off"}


@BOTH_GAMES
def test_the_measures_count_what_happened(game):
    batch, _ = play(game, counters=3)
    ours = counted(batch)
    followed = [follow(batch.events(index))[1] for index in range(batch.games)]
    for name in {name for counts in followed for name in counts}:
        expected = np.array(
            [[[c[name][at, 0], c[name][at, 1]] for at in range(PLAYERS)] for c in followed]
        )
        if not expected[..., 1].any():  # a count a game
            expected[..., 1] = 1
        assert expected[..., 0].any(), name
        assert np.array_equal(ours[name], expected), name
    assert np.array_equal(ours["wins_if_broke"][..., 1], ours["broken"][..., 0] > 0)
    assert np.array_equal(ours["wins_if_true"][..., 1], ours["broken"][..., 0] == 0)


def test_net_value_counts_goods_and_only_the_debts_that_were_paid():
    batch, played = play("bootleggers", counters=3)
    net, values = np.zeros((batch.games, PLAYERS), int), {}
    for row in log_of(batch, played):
        values[row["term"]] = int(row["value"])
        if row["answer"] == "accepted" and (row["type"] == "good" or row["verdict"] == "kept"):
            net[int(row["game"]) - 10 * PLAYERS, int(row["receiver"])] += int(row["value"])
            net[int(row["game"]) - 10 * PLAYERS, int(row["giver"])] -= int(row["value"])
    assert net.any()
    assert np.array_equal(counted(batch)["net_value"][..., 0], net)
    assert values["$3G"] == values["a promise to pay $3G after the sales"] == 3
    assert (values["2 crates"], values["a promise of no thug card against them"]) == (2, 0)
    assert (values["a large truck for good"], values["a large truck for the round"]) == (3, 2)


def test_on_v1_net_value_counts_what_was_paid_once_debts_were_set_off():
    batch, played = play("bootleggers-v1", counters=3)
    net = np.zeros((batch.games, PLAYERS), int)
    for row in log_of(batch, played):
        if row["answer"] == "accepted" and row["type"] == "good":
            net[int(row["game"]) - 10 * PLAYERS, int(row["receiver"])] += int(row["value"])
            net[int(row["game"]) - 10 * PLAYERS, int(row["giver"])] -= int(row["value"])
    for game in range(batch.games):
        for paid, then in pairwise(batch.events(game)):
            if (paid.kind, then.kind) == ("pay", "verdict"):
                net[game, seat(paid.values["to"])] += paid.values["paid"]
                net[game, paid.seat] -= paid.values["paid"]
    assert np.array_equal(counted(batch)["net_value"][..., 0], net)


def test_on_v1_the_log_and_the_measures_hold_the_stakes_of_the_ledger():
    batch, played = play("bootleggers-v1", counters=3)
    ledgers = [batch.view(game).to_dict()["talk"]["ledger"] for game in range(batch.games)]
    for verdict in ("kept", "broken"):
        stakes = [[sum(word[f"{verdict}_stakes"]) for word in ledger] for ledger in ledgers]
        assert np.array_equal(counted(batch)[f"stakes_{verdict}"][..., 0], stakes)
    told = Counter(
        (verdict.values["term"], str(stake.values["stake"]))
        for game in range(batch.games)
        for verdict, stake in pairwise(batch.events(game))
        if stake.kind == "stake" and verdict.values["kind"] != "payment"
    )
    log = log_of(batch, played)
    staked = [row for row in log if row["stake"] not in ("", "0") and row["kind"] != "payment"]
    assert Counter((row["term"], row["stake"]) for row in staked) == told
    assert len(told) > 20
    assert all(bool(row["stake"]) == bool(row["verdict"]) for row in log)


def test_cheats_and_snitches_are_those_that_the_table_saw():
    batch, _ = play("nostra_city", counters=3)
    cheats, snitches = np.zeros((batch.games, PLAYERS, 2), int), np.zeros((batch.games, PLAYERS))
    raided = 0
    for game in range(batch.games):
        for event in batch.events(game):
            if event.kind == "collect":
                paid = short = False
            elif event.kind in ("give", "first player"):
                paid = True
            elif event.kind == "withhold":
                short = True
            elif event.kind == "keep":
                cheated = short and event.values["bills"] > 0
                cheats[game, event.seat] += cheated, cheated or paid
                raided += short and not cheated
            elif event.kind == "snitch":
                snitches[game, event.seat] = 1
    ours = counted(batch)
    assert raided > 0
    assert 0 < cheats[..., 0].sum() < cheats[..., 1].sum()
    assert np.array_equal(ours["cheats"], cheats)
    assert 0 < snitches.mean() < 1
    assert np.array_equal(ours["snitch"][..., 0], snitches)
    assert np.array_equal(ours["wins_if_snitch"][..., 1], snitches)
    assert np.array_equal(ours["wins_if_not_snitch"][..., 1], 1 - snitches)


@BOTH_GAMES
def test_a_table_that_cannot_talk_has_an_empty_log_and_no_shares(game):
    batch, played = play(game, negotiation="off", max_cycles=30)
    assert log_of(batch, played) == []
    tally = deals.Tally(batch.setup, PLAYERS)
    tally.add(deals.read(batch).counts, played.entrant, np.zeros(played.entrant.shape))
    texts = {measure.name: measure.text() for measure in tally.measures(NAMES)}
    assert (texts["offers"], texts["kept"]) == ("0.00 (0.00 to 0.00)", "-")


def tallied(setup, counts, entrant, win_share, parts=(slice(None),)):
    names = [ratio.name for ratio in measured(setup)]
    full = np.zeros((*entrant.shape, len(names), 2), np.int32)
    for name, (part, whole) in counts.items():
        full[..., names.index(name), 0], full[..., names.index(name), 1] = part, whole
    tally = deals.Tally(setup, 2)
    for part in parts:
        tally.add(full[part].reshape(-1, PLAYERS, 2 * len(names)), entrant[part], win_share[part])
    return {(measure.agent, measure.name): measure for measure in tally.measures("ab")}


def test_a_measure_is_its_entrants_own_whatever_the_order_of_the_tables():
    setup, dice = mobzoo.setup("nostra_city"), np.random.default_rng(0)
    entrant, offers, snitch = (dice.integers(most, size=(9, 4, 4)) for most in (2, 9, 2))
    share = dice.choice([0, 1 / 3, 1], entrant.shape).astype(np.float32)
    entrant[4] = 0
    counts = {"offers": (offers, 1), "wins_if_snitch": (snitch, snitch)}
    found = tallied(setup, counts, entrant, share)
    assert found == tallied(setup, counts, entrant, share, (slice(5, 9), slice(0, 5)))
    assert found["b", "offers"].value == pytest.approx(offers[entrant == 1].mean())
    as_snitch = share[(entrant == 0) & (snitch == 1)]
    assert found["a", "wins_if_snitch"].value == pytest.approx(as_snitch.mean())
    assert found["a", "wins_if_snitch"].cases == len(as_snitch)


def test_intervals_cover_the_truth_when_a_deal_sways_all_its_games():
    setup, dice = mobzoo.setup("nostra_city"), np.random.default_rng(0)
    entrant, covered = np.zeros((40, 4, 4), int), Counter()
    for _ in range(200):
        mood = np.broadcast_to(dice.uniform(0.1, 0.9, (40, 1, 1)), entrant.shape)
        counts = {"kept": (dice.binomial(10, mood), 10), "offers": (dice.poisson(8 * mood), 1)}
        found = tallied(setup, counts, entrant, np.zeros(entrant.shape))
        for name, truth in (("kept", 0.5), ("offers", 4)):
            low, high = found["a", name].ci95
            covered[name] += low <= truth <= high
    assert all(180 <= covered[name] <= 197 for name in ("kept", "offers")), covered


def test_the_log_keeps_its_format(tmp_path):
    options = {"games": 3, "players": 3, "max_cycles": 50, "negotiation": "trade", "jobs": 1}
    mobzoo_training.tournament("bootleggers", ["random"] * 3, deals=True, out=tmp_path, **options)
    sample = Path(__file__).parents[1] / "samples" / "deals-format-1.csv"
    assert (tmp_path / "deals.csv").read_text() == sample.read_text()
