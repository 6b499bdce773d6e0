"""Datasets and text environments through the real `datasets` and TRL, with tiny new models."""

import json

import datasets
import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from examples import finetune
from mobzoo import MobZooError
from mobzoo_training import text_env, write_dataset
from mobzoo_training.adapters import trl as adapter

TEMPLATE = (
    "{% for one in messages %}{{ one.role }}:\n{{ one.content }}<end>{% endfor %}"
    "{{ 'assistant:\n' if add_generation_prompt }}"
)
QUIET = {"report_to": "none", "use_cpu": True, "bf16": False, "save_strategy": "no"}
QUIET |= {"activation_checkpointing": False, "disable_tqdm": True}


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")


def tiny_model(tokenizer):
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, eos_token="<end>", pad_token="<end>", chat_template=TEMPLATE
    )
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    ends = dict.fromkeys(("eos_token_id", "pad_token_id"), tokenizer.eos_token_id)
    torch.manual_seed(0)
    config = LlamaConfig(vocab_size=len(tokenizer), num_hidden_layers=2, **sizes, **ends)
    return LlamaForCausalLM(config), tokenizer


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A dataset, and a model that can spell it."""
    folder = tmp_path_factory.mktemp("tuning")
    write_dataset(
        "explosiv", "heuristic", folder / "a.jsonl", 4, players=2, form="bare", held_out=0.5
    )
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer, tokenizer.decoder = (
        pre_tokenizers.ByteLevel(False),
        decoders.ByteLevel(),
    )
    letters = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=400, special_tokens=["<end>"], initial_alphabet=letters
    )
    tokenizer.train([str(folder / "a.jsonl")], trainer)
    for part in tiny_model(tokenizer):
        part.save_pretrained(folder / "model")
    return folder


def test_files_load_as_they_are_in_small_blocks_and_as_a_stream(tmp_path):
    files = [str(tmp_path / f"{name}.jsonl") for name in ("first", "second")]
    write_dataset("explosiv", "search:sims=40", files[0], 1, players=2)
    write_dataset("nostra_city-v1", "search:sims=9", files[1], 1, max_cycles=10)
    written = [json.loads(line) for file in files for line in open(file)]  # noqa: SIM115
    loaded = datasets.load_dataset("json", data_files=files, split="train", chunksize=20_000)
    assert loaded.to_list() == written
    assert (
        next(iter(datasets.load_dataset("json", data_files=files, streaming=True)["train"]))
        == written[0]
    )


def test_trl_fine_tunes_on_a_dataset_as_it_is(folder, tmp_path):
    turns = datasets.load_dataset("json", data_files=str(folder / "a.jsonl"), split="train")
    settings = SFTConfig(str(tmp_path), max_steps=6, learning_rate=0.01, logging_steps=1, **QUIET)
    trainer = SFTTrainer(str(folder / "model"), settings, train_dataset=turns.select(range(16)))
    trainer.train()
    losses = [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]
    assert losses[-1] < losses[0] - 0.5


def test_grpo_learns_to_give_usable_replies(tmp_path):
    # A reply is one word, and a move's number alone is a usable one.
    words = ["<end>", "?", *map(str, range(24)), *"abcdefghijklmnopqrstuvwx"]
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(words)}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    model, tokenizer = tiny_model(tokenizer)
    env = text_env("explosiv", players=2, episode="turn", form="bare", penalty=2, playouts=2)
    settings = GRPOConfig(
        str(tmp_path),
        max_steps=16,
        num_generations=16,
        per_device_train_batch_size=16,
        max_completion_length=1,
        learning_rate=0.02,
        logging_steps=1,
        **QUIET,
    )
    rows = adapter.prompts(env, 2)
    trainer = GRPOTrainer(
        model, adapter.reward_function(env), settings, rows, processing_class=tokenizer
    )
    trainer.train()
    rewards = [entry["reward"] for entry in trainer.state.log_history if "reward" in entry]
    assert np.mean(rewards[-4:]) > np.mean(rewards[:2]) + 0.5


def test_a_prompt_from_another_environment_is_refused():
    (row,) = adapter.prompts(text_env("explosiv", form="bare"), 1)
    reward = adapter.reward_function(text_env("explosiv"))
    with pytest.raises(MobZooError, match="not this environment's"):
        reward([row["prompt"]], [[{"role": "assistant", "content": "0"}]], deal=[row["deal"]])


def test_the_examples_shortcuts_change_neither_its_loss_nor_its_replies(folder):
    turns = [json.loads(line) for line in (folder / "a.jsonl").read_text().splitlines()[:30:10]]
    student = finetune.Student(folder / "model", turns[0]["messages"][0])
    for turn, reply in zip(turns, student.replies(turns), strict=True):
        prompt = student.opening + student.prompt(turn)[0]
        taught = student.encode(turn["messages"][-1]["content"] + "<end>")
        plain = student.model(
            torch.tensor([prompt + taught]), labels=torch.tensor([[-100] * len(prompt) + taught])
        )
        ((imitation, legality),) = student.losses([turn], table=True)
        assert imitation.item() == pytest.approx(plain.loss.item() * len(taught), rel=1e-4)
        assert legality > 0
        alone = student.model.generate(
            torch.tensor([prompt]), max_new_tokens=finetune.LONGEST_REPLY, do_sample=False
        )
        assert reply == student.tokenizer.decode(alone[0, len(prompt) :], skip_special_tokens=True)
    (together,) = student.losses(turns, table=False)
    apart = sum(loss for turn in turns for loss in student.losses([turn], table=False))
    assert together.tolist() == pytest.approx(apart.tolist(), rel=1e-4)


def test_the_example_runs_and_judges_rightly(folder, tmp_path):
    sizes = ["--turns", "8", "--before", "2", "--after", "4", "--model", str(folder / "model")]
    figures = finetune.main([str(folder / "a.jsonl"), str(tmp_path / "tuned"), *sizes])
    assert (figures["after"]["turns"], figures["before"]["usable"]["share"]) == (4, 0)
    lines = [json.loads(line) for line in (folder / "a.jsonl").read_text().splitlines()]
    turns = lines[::80]
    other = next(
        move for move in turns[1]["legal_moves"] if move not in str(turns[1]["messages"][-1])
    )
    replies = [turns[0]["messages"][-1]["content"], other, "no idea", '{"move": 999}']
    judged = finetune.judge(turns, replies, lines)
    assert (judged["usable"]["share"], judged["agreement"]["share"]) == (0.5, 0.25)


def test_the_example_refuses_games_that_it_cannot_replay(tmp_path, capsys):
    settings = {"against": "random", "form": "bare", "held_out": 0.5, "max_cycles": 2}
    write_dataset("explosiv", "heuristic", tmp_path / "a.jsonl", 4, **settings)
    with pytest.raises(SystemExit):
        finetune.main([str(tmp_path / "a.jsonl"), str(tmp_path / "tuned")])
    assert "without --against" in capsys.readouterr().err
