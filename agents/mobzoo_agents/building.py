"""Making the network that a `Design` describes, built in or the user's own. This loads torch."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import Parameter, signature
from pkgutil import resolve_name
from typing import Any

import torch
from torch import Tensor, nn

import mobzoo
from mobzoo import MobZooError, Setup
from mobzoo_agents.asking import described
from mobzoo_agents.design import Design
from mobzoo_agents.network import Network, RecurrentNetwork
from mobzoo_agents.own import search_current_folder

# Several, as a row's outputs could be summed up or squeezed away unnoticed in one.
_TRIAL_GAMES = 3
_STORABLE = (
    *(torch.float16, torch.float32, torch.float64),
    *(torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64),
)


def build(setup: Setup, design: Design, seed: int = 0) -> nn.Module:
    """With fresh weights. It imports `design.network`, which the user must have typed."""
    with seeded(seed):
        if design.network:
            return _own(setup, design)
        if design.memory:
            return RecurrentNetwork(setup.game, design.width, design.context, design.memory)
        return Network(setup.game, design.width, design.context)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Torch's random numbers on the CPU come from `seed`, and the caller's go on as they were."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


def _own(setup: Setup, design: Design) -> nn.Module:
    search_current_folder()
    with _blamed(design.network):
        network = _made(resolve_name(design.network), setup, design)
        _try_out(network, _trial_inputs(setup, design.memory))  # lazy layers now get weights
        _require_storable(network)
    return network


def _made(kind: Any, setup: Setup, design: Design) -> nn.Module:
    if not (isinstance(kind, type) and issubclass(kind, nn.Module)):
        raise MobZooError("it must be a subclass of torch.nn.Module")
    takes = signature(kind).parameters
    if design.memory and "memory" not in takes:
        raise MobZooError("to have a memory, its __init__ must take the argument memory")
    if not design.memory and "memory" in takes and takes["memory"].default is Parameter.empty:
        raise MobZooError("it takes a memory, so set memory to its number of units")
    sizes = {key: getattr(design, key) for key in ("width", "context", "memory") if key in takes}
    return kind(setup.game, **sizes)


def _trial_inputs(setup: Setup, memory: int) -> list[Tensor]:
    step = mobzoo.batch(setup, _TRIAL_GAMES, seed=0).reset()
    blank = [torch.zeros(_TRIAL_GAMES, memory)] if memory else []
    return [torch.from_numpy(step.observation), torch.from_numpy(step.action_mask), *blank]


def _try_out(network: nn.Module, given: list[Tensor]) -> None:
    _, mask, *memory = given
    wanted = {"logits": tuple(mask.shape), "values": (_TRIAL_GAMES,)}
    if memory:
        wanted["memory"] = tuple(memory[0].shape)
    with torch.no_grad():
        found = network.eval()(*given)
    parts = found if isinstance(found, tuple | list) else [found]
    shapes = [tuple(one.shape) if isinstance(one, Tensor) else type(one).__name__ for one in parts]
    if shapes != list(wanted.values()):
        listed = ", ".join(f"{name} {shape}" for name, shape in wanted.items())
        raise MobZooError(f"it must return {listed} for {_TRIAL_GAMES} games, not {shapes}")
    if any(one.dtype != torch.float32 for one in parts):
        raise MobZooError("it must return float32 tensors")
    if not (parts[0][mask != 0].isfinite().all() and parts[1].isfinite().all()):
        raise MobZooError("it must return finite values, and finite logits for the legal actions")


def _require_storable(network: nn.Module) -> None:
    if next(network.parameters(), None) is None:
        raise MobZooError("it has no parameters")
    for name, part in network.state_dict().items():
        if not (isinstance(part, Tensor) and part.dtype in _STORABLE and part.isfinite().all()):
            raise MobZooError(
                f"a checkpoint can't hold its {name}, but only finite tensors of numpy's types; "
                "register a constant with persistent=False"
            )
    for parameter in network.parameters():  # as the optimiser needs them
        parameter.data = parameter.data.contiguous()


def require_trainable(network: nn.Module, setup: Setup, design: Design) -> None:
    """Some faults of a user's module show only in a copy, as a snapshot is, or in a gradient."""
    with _blamed(design.network), seeded(0):
        given = _trial_inputs(setup, design.memory)
        logits, values, *_ = copy.deepcopy(network).cpu().train()(*given)
        (logits[given[1] != 0].sum() + values.sum()).backward()


@contextmanager
def _blamed(name: str) -> Iterator[None]:
    try:
        yield
    except MobZooError as error:
        raise MobZooError(f"the network {name}: {error}") from None
    except (Exception, SystemExit) as error:  # a user's module may raise anything
        raise MobZooError(f"the network {name} failed: {described(error)}") from error
