"""A game with its player count, options and components: all that is fixed before the deal."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pydantic import ValidationError

from mobzoo.core.components import Components, comparable, load
from mobzoo.core.errors import MobZooError, unknown, whole_number
from mobzoo.core.game import Game
from mobzoo.core.negotiation.options import (
    WideTalkOptions,
    configure_rules_of_talk,
    refuse_rules_of_talk,
)
from mobzoo.core.options import Options, first_fault
from mobzoo.core.records import Array

USUAL_PLAYERS = 4


@dataclass(frozen=True)
class Setup:
    game: Game
    players: int
    options: Options
    components: Components
    template: Array = field(compare=False, repr=False)
    """[1, bytes]: the record that every deal starts from."""

    @classmethod
    def create(
        cls, game: Game, /, players: int | None = None, components: Any = None, **options: Any
    ) -> "Setup":
        fewest, most = game.players[0], game.players[-1]
        if players is None:
            players = min(max(USUAL_PLAYERS, fewest), most)
        players = whole_number(f"players in {game.name}", players, fewest, most)
        chosen = _checked_options(game, options)
        parts = _defaults(game) if components is None else load(game.components, components)
        state = game.state()
        state.players = players
        state.max_decisions = (chosen.max_cycles or 0) * players
        state.score_reward = chosen.reward != "win"
        if isinstance(chosen, WideTalkOptions):
            configure_rules_of_talk(state, chosen, game)
        game.configure(state, chosen, parts)
        return cls(game, players, chosen, parts, state.raw[None])

    @property
    def components_digest(self) -> str:
        """Equal for two files that give the same components, however they are typed."""
        data = json.dumps(comparable(self.components.model_dump(mode="json")), sort_keys=True)
        return hashlib.sha256(data.encode()).hexdigest()[:16]

    def to_dict(self) -> dict[str, Any]:
        """What a stored file keeps, as JSON, so that `mobzoo.setup(**kept)` rebuilds this."""
        return {
            "game": self.game.id,
            "players": self.players,
            **self.options.model_dump(mode="json"),
            "components": self.components.model_dump(mode="json"),
        }


@cache
def _defaults(game: Game) -> Components:
    return load(game.components, game.default_components)


def _checked_options(game: Game, options: Mapping[str, Any]) -> Options:
    refuse_rules_of_talk(game, options)
    for name in options:
        if name not in game.options.model_fields:
            choices = ["players", "components", *game.options.model_fields]
            raise unknown(f"{game.name} option", name, choices)
    try:
        return game.options(**options)
    except ValidationError as error:
        raise MobZooError(f"{game.name} option {first_fault(error)}") from None
