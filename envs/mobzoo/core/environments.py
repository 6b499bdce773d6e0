"""Views and replays make environments, which make views and replays.

`aec` hands its class in here, so that imports point one way.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mobzoo.core.aec import MobZooEnv

Environment: "type[MobZooEnv]"
