"""What one seat of a game costs in requests and tokens: `python -m benchmarks.prompt_sizes`.

Each game is played once, against three `heuristic` seats. Its moves are then replayed under the
first release, so both figures are for the same decisions. It needs git and the extra `bench`.
"""

import argparse
import io
import json
import operator
import os
import subprocess
import sys
import tarfile
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import mobzoo
import mobzoo_agents
from benchmarks import released_prompts
from benchmarks.scripted_player import ScriptedPlayer
from mobzoo import text
from mobzoo.core.negotiation.offers import is_at_a_sit_down

RELEASE = "13bd57c"
TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
Requests = list[list[str]]


class Way(NamedTuple):
    name: str
    form: str = "brief"
    standing_answers: bool = True
    routine: bool = False


TALKING = (
    Way("orders"),
    Way("orders, but reads every offer", standing_answers=False),
    Way("`routine=heuristic`", standing_answers=False, routine=True),
)
ROWS = [
    *((game, way) for game in ("bootleggers-v0", "nostra_city-v0") for way in TALKING),
    ("bootleggers-v1", TALKING[0]),
    ("nostra_city-v1", TALKING[0]),
    ("gangster-v0", Way("a move a reply")),
    ("explosiv-v0", Way("a move a reply")),
    ("explosiv-v0", Way("`form=bare`", "bare")),
]


class Played(NamedTuple):
    actions: list[int]
    requests: Requests
    replies: list[str]


def play(game: str, deal: int, way: Way) -> Played:
    """An unusable reply raises. Where there is no talk, the replies are `heuristic`'s moves."""
    env, played = mobzoo.env(game, players=4), Played([], [], [])
    env.reset(seed=deal)
    others = mobzoo_agents.load("heuristic", env.setup, seed=deal)
    talk = text.Conversation(env.setup, form=way.form, talk_only=way.routine)
    player = ScriptedPlayer(deal, way.standing_answers)
    while not env.terminations[env.agent_selection]:
        view = env.view()
        if view.seat != 0 or (way.routine and not is_at_a_sit_down(view)):
            reply = text.Reply((others.act(view),))
            if view.seat == 0:
                talk.played_for(view, keep_orders=True)
        elif (reply := talk.ordered(view)) is None:
            chat = talk.messages(view)
            words = player(chat) if env.setup.game.terms else text.write(view, others.act(view))
            played.requests.append([message["content"] for message in chat])
            played.replies.append(words)
            reply = talk.read(view, words)
        for action in reply.actions:
            env.step(action)
            played.actions.append(action)
    return played


def as_released(games: list[tuple[str, int, list[int]]]) -> list[Requests]:
    root = Path(__file__).parents[1]
    folder = root / "runs" / f"release-{RELEASE}"  # kept, with the kernels that it compiles
    command = ["git", "archive", RELEASE, "envs"]
    archive = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, check=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    done = subprocess.run(
        [sys.executable, released_prompts.__file__, folder],
        input=json.dumps(games).encode(),
        env=os.environ | {"PYTHONPATH": str(folder / "envs")},
        stdout=subprocess.PIPE,
        check=True,
    )
    return json.loads(done.stdout)


def counted(requests: Requests, tokens: Callable[[str], list[int]]) -> Counter[str]:
    """A token is cacheable if the request before began with the same tokens, up to and with it."""
    totals, before = Counter(requests=len(requests)), []
    for request in requests:
        sent = [token for message in request for token in tokens(message)]
        common = sum(takewhile(bool, map(operator.eq, before, sent)))
        totals.update(input=len(sent), cacheable=common)
        before = sent
    return totals


def main() -> None:
    from tokenizers import Tokenizer

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=8)
    deals, tokenizer = range(parser.parse_args().deals), Tokenizer.from_pretrained(TOKENIZER)
    tokens = cache(lambda words: tokenizer.encode(words).ids)
    games = {(game, way, deal): play(game, deal, way) for game, way in ROWS for deal in deals}
    replays = {key: (key[0], key[2], played.actions) for key, played in games.items()}
    # The release has no v1, so those are compared with today's full prompts.
    old = [key for key in replays if key[0].endswith("-v0")]
    before = dict(zip(old, as_released([replays[key] for key in old]), strict=True))
    before |= {key: released_prompts.requests(*replays[key]) for key in replays.keys() - old}
    print("| Game | Player | Requests | Input tokens | Cacheable | Output tokens |")
    print("|---|---|---|---|---|---|")
    for game, way in ROWS:
        keys = [(game, way, deal) for deal in deals]
        was = sum((counted(before[key], tokens) for key in keys), Counter())
        now = sum((counted(games[key].requests, tokens) for key in keys), Counter())
        cells = [
            f"{now[key] / len(deals):,.0f} of {was[key] / len(deals):,.0f} "
            f"({now[key] / was[key]:.0%})"
            for key in ("requests", "input")
        ]
        cached = f"{now['cacheable'] / now['input']:.0%}, was {was['cacheable'] / was['input']:.0%}"
        output = sum(len(tokens(reply)) for key in keys for reply in games[key].replies)
        print(f"| {game}", way.name, *cells, cached, f"{output / len(deals):,.0f} |", sep=" | ")


if __name__ == "__main__":
    main()
