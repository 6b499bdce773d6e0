"""The games that come with MobZoo. Each is imported when it is first played."""

from mobzoo.core.registry import register_lazily


def register_all() -> None:
    register_lazily("bootleggers-v0", "mobzoo.games.bootleggers:GAME")
    register_lazily("explosiv-v0", "mobzoo.games.explosiv:GAME")
    register_lazily("gangster-v0", "mobzoo.games.gangster:GAME")
    register_lazily("nostra_city-v0", "mobzoo.games.nostra_city:GAME")
