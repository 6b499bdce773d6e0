"""The conformance suite: what must hold for every game, ours or yours.

A check takes a `Setup` and raises an AssertionError that says what is wrong, and where.
"""

from collections.abc import Callable, Mapping

from mobzoo.core.registry import get_game
from mobzoo.core.setup import Setup
from mobzoo.testing import house_rules, interface, modes, pettingzoo_tests, play, secrecy
from mobzoo.testing.completeness import check_observations
from mobzoo.testing.soaking import Soak, soak

__all__ = ["CHECKS", "SUBPROCESS_CHECKS", "Soak", "check_game", "check_observations", "soak"]

CHECKS: Mapping[str, Callable[[Setup], None]] = {
    check.__name__: check
    for check in (
        play.random_play_keeps_the_invariants,
        play.views_are_readable,
        play.open_changes_show,
        play.truncated_games_end_cleanly,
        secrecy.redacting_keeps_what_a_seat_knows,
        secrecy.resampling_keeps_the_view,
        secrecy.resampling_varies_the_secrets,
        secrecy.resampled_worlds_play_to_the_end,
        secrecy.turns_depend_on_no_secret,
        secrecy.whispers_stay_private,
        house_rules.unheard_promises_change_nothing,
        house_rules.fines_come_off_the_final_score,
        interface.batch_equals_aec,
        interface.rewards_add_up,
        interface.one_seed_gives_one_trace,
        interface.copies_play_on_alike,
        interface.kept_arrays_survive,
        interface.illegal_actions_change_nothing,
        pettingzoo_tests.pettingzoo_api,
        pettingzoo_tests.pettingzoo_seed,
        pettingzoo_tests.pettingzoo_render,
        pettingzoo_tests.pettingzoo_state,
    )
}

SUBPROCESS_CHECKS: Mapping[str, Callable[..., None]] = {
    check.__name__: check
    for check in (modes.interpreted_equals_compiled, modes.indices_stay_in_bounds)
}
"""Each starts a Python process, so it takes any number of one game's setups at once."""


def check_game(name: str, **options: object) -> None:
    """Run every check on a registered game, at every player count, and stop at the first fault."""
    game = get_game(name)
    setups = [Setup.create(game, players, **options) for players in game.players]
    # First, since a wild index could crash this process in any other check.
    for check in SUBPROCESS_CHECKS.values():
        check(*setups)
    for setup in setups:
        for title, check in CHECKS.items():
            try:
                check(setup)
            except AssertionError as fault:
                fault.add_note(f"in {title}, on {game.id} for {setup.players} players")
                raise
    if game.unobserved is not None:
        check_observations(game.id)
