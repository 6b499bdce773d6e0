"""The games that come with MobZoo. Each is imported when it is first played."""

from mobzoo.core.registry import pin_bare_name, register_lazily


def register_all() -> None:
    for name in ("bootleggers", "explosiv", "gangster", "nostra_city"):
        register_lazily(f"{name}-v0", f"mobzoo.games.{name}:GAME")
        pin_bare_name(f"{name}-v0")  # programs and checkpoints rely on it
    register_lazily("bootleggers-v1", "mobzoo.games.bootleggers:GAME_V1")
    register_lazily("nostra_city-v1", "mobzoo.games.nostra_city:GAME_V1")
