"""An agent's torch module as an ONNX model. This loads torch, and needs the extra `onnx`."""

import io
import json
import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from importlib.metadata import version
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

import mobzoo
from mobzoo import MobZooError, Setup
from mobzoo.core.records import Array
from mobzoo_agents.checkpoint import layout_hash

FORMAT, OPSET = 1, 18
INPUTS, OUTPUT = ("observation", "action_mask"), "logits"
ILLEGAL = -1e9
"""Not minus infinity, which some runtimes turn into NaN."""
LARGEST = 2 * 10**9  # one ONNX file is one protobuf message
_GAMES, _MOMENTS, _STEPS_BETWEEN = 4, 16, 13


class _Masked(nn.Module):
    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module = module

    def forward(self, observation: Tensor, action_mask: Tensor) -> Tensor:
        found = self.module(observation, action_mask)
        logits = found if isinstance(found, Tensor) else found[0]
        if logits.shape != action_mask.shape:
            raise ValueError("its logits must have the shape of the mask, [games, actions]")
        return torch.where(action_mask.bool(), logits.float(), ILLEGAL)


def encode(module: object, setup: Setup) -> bytes:
    """The model, once it has been seen to give the module's logits on positions of random play."""
    if not isinstance(module, nn.Module):
        raise MobZooError("its as_module must return a torch.nn.Module")
    if sum(part.nbytes for part in (*module.parameters(), *module.buffers())) > LARGEST:
        raise MobZooError(f"its weights are over ONNX's limit of {LARGEST / 1e9:g} GB")
    positions = _positions(setup)
    try:
        with _for_play(masked := _Masked(module)), _quietly():
            model = _converted(masked, positions)
            # Neither size is the example's, so one that was baked in shows.
            samples = [part[:1] for part in positions], positions
            agrees = all(_agrees(model, masked, sample) for sample in samples)
    except Exception as error:  # a user's module may raise anything
        raise MobZooError(_cause(error)) from error
    if not agrees:
        raise MobZooError("its logits differ in ONNX, as when a module keeps state or draws lots")
    model.producer_name, model.producer_version = "mobzoo", version("mobzoo")
    about = {"format": FORMAT, "setup": setup.to_dict(), "layout": layout_hash(setup.game)}
    model.metadata_props.add(key="mobzoo", value=json.dumps(about))
    return model.SerializeToString()


def _positions(setup: Setup) -> list[Array]:
    batch = mobzoo.batch(setup, _GAMES, seed=0)
    steps = [batch.reset()]
    steps += [batch.step(batch.random_actions()) for _ in range(_MOMENTS * _STEPS_BETWEEN)]
    kept = steps[::_STEPS_BETWEEN]
    return [np.concatenate([getattr(step, name) for step in kept]) for name in INPUTS]


def _converted(masked: nn.Module, positions: list[Array]) -> Any:
    """Unlike tracing, `torch.export` refuses a branch on the inputs' values."""
    example = tuple(torch.from_numpy(part[:_GAMES]) for part in positions)
    games = [{0: torch.export.Dim("games")}] * len(INPUTS)
    program = torch.export.export(masked, example, dynamic_shapes=games, strict=False)
    converted = torch.onnx.export(
        program,
        input_names=INPUTS,
        output_names=[OUTPUT],
        opset_version=OPSET,
        dynamic_shapes=games,
        verbose=False,
    )
    assert converted is not None
    model = converted.model_proto
    graph = model.graph
    # Torch's notes hold tracebacks, with this machine's paths.
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        del part.metadata_props[:]
    return model


def _agrees(model: Any, masked: nn.Module, positions: list[Array]) -> bool:
    from onnx.reference import ReferenceEvaluator

    found: Any = ReferenceEvaluator(model).run(None, dict(zip(INPUTS, positions, strict=True)))
    expected = masked(*map(torch.from_numpy, positions)).numpy()
    return np.allclose(found[0], expected, rtol=1e-3, atol=1e-3)


def _cause(error: BaseException) -> str:
    while error.__cause__ is not None:
        error = error.__cause__
    if type(error).__name__ == "GuardOnDataDependentSymNode":
        return "its forward branches on its inputs' values; use torch.where instead"
    return f"{type(error).__name__}: {(str(error).strip().splitlines() or [''])[0][:300]}"


@contextmanager
def _for_play(module: nn.Module) -> Iterator[None]:
    modes = {part: part.training for part in module.modules()}
    module.eval()
    try:
        with torch.no_grad():
            yield
    finally:
        for part, mode in modes.items():
            part.training = mode


@contextmanager
def _quietly() -> Iterator[None]:
    """Torch warns of its own internals, and prints whole graphs when it fails."""
    # onnxscript may import onnxruntime, which would report its use to its makers.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    before, unread = logging.root.manager.disable, io.StringIO()
    logging.disable(logging.CRITICAL)
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            redirect_stdout(unread),
            redirect_stderr(unread),
        ):
            yield
    finally:
        logging.disable(before)
