"""Fine-tune a small language model on an Explosiv dataset, on one CPU core.

    mobzoo dataset explosiv-v0 heuristic-v0 --players 2 --form bare --games 60 --held-out 0.5 \
        --out explosiv.jsonl
    python examples/finetune.py explosiv.jsonl tuned

With a GPU, give the file to any chat trainer instead. This loop makes a few minutes count:

- the system message is run once a batch, and gradients flow only from the list of moves on;
- the lower layers are frozen, and logits are computed only for the reply;
- besides the teacher's move, each turn teaches which other moves are legal;
- the early turns show the moves without the table, which is most of a prompt.
"""

import argparse
import copy
import json
import sys
import time
from collections import defaultdict, deque
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from datasets import load_dataset
from transformers import AutoModelForCausalLM, AutoTokenizer

import mobzoo
from mobzoo import MobZooError, text
from mobzoo_training.intervals import interval, mean_interval

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TRAINED_SHARE = 0.6  # of the layers, from the top
WITHOUT_TABLES = 0.55  # of the training
BATCH, LEARNING_RATE = 4, 5e-4
LONGEST_REPLY = 24  # tokens; a move takes 13
MOVES = "Moves:"


class Lesson(NamedTuple):
    tokens: list[int]
    places: list[int]
    sees: torch.Tensor
    taught: tuple[int, ...]
    allowed: list[set[int]]
    """What may follow the prompt, and each token of the tree."""


class Student:
    def __init__(self, name, system):
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
        self.opening = self.encode(self.tokenizer.apply_chat_template([system], tokenize=False))

    def encode(self, words):
        return self.tokenizer.encode(words, add_special_tokens=False)

    def prompt(self, turn, table=True):
        """Its tokens after the system message, and how many of the last are learnt through."""
        system, user, _ = turn["messages"]
        if not table:
            user = {**user, "content": MOVES + user["content"].split(MOVES)[-1]}
        words = self.tokenizer.apply_chat_template(
            [system, user], add_generation_prompt=True, tokenize=False
        )
        tokens = self.encode(words)[len(self.opening) :]
        return tokens, len(self.encode(words.split(MOVES)[-1]) if table else tokens)

    @torch.no_grad()
    def read(self, tokens, cache=None):
        return self.model.model(torch.tensor([tokens]), cache=cache, use_cache=True).cache

    def lesson(self, turn, prompt):
        """The legal replies form a tree, in which a token sees the prompt and its own branch."""
        taught = (*self.encode(turn["messages"][-1]["content"]), self.tokenizer.eos_token_id)
        legal = [self.encode(json.dumps({"move": move}))[:-1] for move in turn["legal_moves"]]
        tree = defaultdict(set)
        for reply in (taught, *legal):
            for place, token in enumerate(reply):
                tree[tuple(reply[:place])].add(token)
        nodes, start = list(tree)[1:], len(prompt)
        sees = torch.ones(start + len(nodes), start + len(nodes), dtype=torch.bool).tril()
        sees[start:, start:] = torch.tensor([[a[: len(b)] == b for b in nodes] for a in nodes])
        places = [*range(start), *(start + len(node) - 1 for node in nodes)]
        return Lesson(prompt + [node[-1] for node in nodes], places, sees, taught, [*tree.values()])

    def loss(self, lessons, cache):
        """Those of the teacher's replies, and of keeping to the legal moves, in one pass."""
        known, sees = cache.get_seq_length(), torch.block_diag(*(one.sees for one in lessons))
        ends = np.cumsum([len(one.tokens) for one in lessons])
        sizes = [len(one.allowed) for one in lessons]
        kept = [torch.arange(end - size, end) for end, size in zip(ends, sizes, strict=True)]
        logits = self.model(
            torch.tensor([[token for one in lessons for token in one.tokens]]),
            attention_mask=torch.nn.functional.pad(sees, (known, 0), value=True)[None, None],
            position_ids=known + torch.tensor([[at for one in lessons for at in one.places]]),
            cache=cache,
            logits_to_keep=torch.cat(kept),
        ).logits[0]
        imitation = legality = 0
        for one, odds in zip(lessons, logits.log_softmax(-1).split(sizes), strict=True):
            imitation -= odds[range(len(one.taught)), one.taught].sum()  # the tree's first branch
            allowed = torch.zeros_like(odds, dtype=torch.bool)
            for row, tokens in enumerate(one.allowed):
                allowed[row, list(tokens)] = True
            legality -= odds.masked_fill(~allowed, -torch.inf).logsumexp(-1).sum()
        return torch.stack([imitation, legality])

    def losses(self, turns, table):
        opening = self.read(self.opening)
        if not table:
            yield self.loss(
                [self.lesson(one, self.prompt(one, False)[0]) for one in turns], opening
            )
            return
        for turn in turns:
            prompt, tail = self.prompt(turn)
            cache = self.read(prompt[:-tail], copy.deepcopy(opening))
            yield self.loss([self.lesson(turn, prompt[-tail:])], cache)

    def learn(self, turns, minutes):
        """Until the turns or the minutes run out. Returns how many turns it saw."""
        layers = self.model.model.layers
        self.model.requires_grad_(False)
        trained = layers[-round(len(layers) * TRAINED_SHARE) :].requires_grad_(True)
        optimiser = torch.optim.Adam(trained.parameters(), betas=(0.9, 0.95), fused=True)
        start, seen, recent = time.monotonic(), 0, deque(maxlen=10)
        while (done := max(seen / len(turns), (time.monotonic() - start) / 60 / minutes)) < 1:
            batch, total = turns[seen : seen + BATCH], np.zeros(2)
            seen += len(batch)
            for loss in self.losses(batch, table=done >= WITHOUT_TABLES):
                (loss.sum() / BATCH).backward()
                total += loss.detach().numpy() / len(batch)
            rate = LEARNING_RATE * min(seen / (4 * BATCH), 1, 1.5 * (1 - done))
            optimiser.param_groups[0]["lr"] = rate
            torch.nn.utils.clip_grad_norm_(trained.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            recent.append(total)
            if seen % (10 * BATCH) == 0:
                losses = "imitation {:.2f}, legality {:.2f}".format(*np.mean(recent, axis=0))
                print(f"{seen} turns, {time.process_time():.0f} s: {losses}", file=sys.stderr)
        return seen

    def replies(self, turns, at_once=16):
        """The likeliest token each time, out of all tokens: nothing forces a legal move."""
        prompts, opening = [self.prompt(turn)[0] for turn in turns], self.read(self.opening)
        order, found = sorted(range(len(turns)), key=lambda at: len(prompts[at])), {}
        for first in range(0, len(order), at_once):
            some = order[first : first + at_once]
            width = len(prompts[some[-1]])
            gaps = [[-1] * (width - len(prompts[at])) + prompts[at] for at in some]
            tokens, cache = (
                torch.tensor([self.opening + row for row in gaps]),
                copy.deepcopy(opening),
            )
            cache.batch_repeat_interleave(len(some))
            written = self.model.generate(
                tokens.clamp(min=0),
                attention_mask=(tokens >= 0).long(),
                cache=cache,
                max_new_tokens=LONGEST_REPLY,
                do_sample=False,
            )[:, tokens.shape[1] :]
            said = self.tokenizer.batch_decode(written, skip_special_tokens=True)
            found.update(zip(some, said, strict=True))
        return [found[at] for at in range(len(turns))]


def view_at(turn, turns_of_its_deal):
    options = json.loads(turn["options"])
    del options["components_digest"]
    env = mobzoo.env(turn["game"], **options)
    env.reset(seed=turn["deal"])
    for earlier in turns_of_its_deal[: turn["decision"]]:
        env.step(earlier["actions"][0])
    return env.view()


def judge(turns, replies, held_out):
    """Shares of the turns, with 95% intervals over deals. An unusable reply agrees with nothing."""
    counts = defaultdict(lambda: np.zeros(4))
    for turn, reply in zip(turns, replies, strict=True):
        view = view_at(turn, [one for one in held_out if one["deal"] == turn["deal"]])
        try:
            actions = list(text.read(view, reply).actions)
        except MobZooError:
            actions = None
        agrees, by_luck = actions == turn["actions"], 1 / len(view.legal_actions)
        counts[turn["deal"]] += 1, actions is not None, agrees, by_luck
    asked, usable, agreeing, lucky = np.array(list(counts.values())).T
    once = np.ones(len(asked))

    def share(hits, bounds):
        return {"share": hits.sum() / len(turns), "ci95": bounds(asked, hits, once)}

    return {
        "turns": len(turns),
        "deals": len(asked),
        "usable": share(usable, interval),
        "agreement": share(agreeing, interval),
        "random_agreement": share(lucky, mean_interval),
    }


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dataset", help="from `mobzoo dataset explosiv ... --form bare`")
    parser.add_argument("out", type=Path, help="a new folder, for the model and its figures")
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--turns", type=int, default=2000, help="the most to learn from")
    parser.add_argument("--minutes", type=float, default=30, help="the longest to train")
    parser.add_argument(
        "--before", type=int, default=48, help="held-out turns for the model as it came"
    )
    parser.add_argument("--after", type=int, default=240, help="and for the tuned one")
    given = parser.parse_args(arguments)
    if given.out.exists():
        parser.error(f"{given.out} exists already")
    if min(given.turns, given.minutes, given.before, given.after) <= 0:
        parser.error("the turns and the minutes must be above 0")

    lines = load_dataset("json", data_files=given.dataset, split="train").to_list()
    train, test = ([one for one in lines if one["split"] == side] for side in ("train", "test"))
    if not (train and test and lines[0]["form"] == "bare"):
        parser.error("the dataset needs --form bare, and deals in both splits")
    if lines[1]["decision"] != 1 or lines[0]["messages"][0]["role"] != "system":
        parser.error("the dataset must be made without --against and --no-system")
    luck = np.random.default_rng(0)
    lessons, exam = ([side[at] for at in luck.permutation(len(side))] for side in (train, test))
    system, lessons = lines[0]["messages"][0], lessons[: given.turns]
    student, start = Student(given.model, system), time.process_time()
    seen = student.learn(lessons, given.minutes)
    student.model.save_pretrained(given.out)
    student.tokenizer.save_pretrained(given.out)
    figures = {"training": {"turns": seen, "cpu_seconds": time.process_time() - start}}
    for when, model, count in (
        ("after", given.out, given.after),
        ("before", given.model, given.before),
    ):
        turns = exam[:count]
        figures[when] = judge(turns, Student(model, system).replies(turns), test)
        print(when, json.dumps(figures[when]), file=sys.stderr)
    (given.out / "figures.json").write_text(json.dumps(figures, indent=2) + "\n")
    return figures


if __name__ == "__main__":
    print(json.dumps(main(), indent=2))
