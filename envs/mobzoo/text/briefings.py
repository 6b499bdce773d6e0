"""What a player is told once: the rules, and how to reply."""

from pathlib import Path
from typing import Any

from mobzoo.core.messages import LONGEST_MESSAGE
from mobzoo.core.negotiation.options import WideTalkOptions
from mobzoo.core.negotiation.state import TERMS_A_SIDE
from mobzoo.core.setup import Setup


def briefing(setup: Setup) -> str:
    """The rules in short, as they are with these players, options and components."""
    game = setup.game
    if game.briefing is None:
        rules = f"{game.name}, for {setup.players} players. {game.summary}."
    else:
        rules = _filled(game.briefing, setup)
    if not isinstance(setup.options, WideTalkOptions):
        return rules
    return f"{rules}\n\n{_filled(Path(__file__).with_name('house_rules.jinja'), setup)}".strip()


def instructions(setup: Setup) -> str:
    """The briefing, and then the form of a reply. It is the same for every seat and deal."""
    terms = None if is_silent(setup) else setup.game.terms
    kinds = {kind.label: terms.terms[kind].about for kind in terms.kinds} if terms else {}
    form = _filled(
        Path(__file__).with_name("instructions.jinja"),
        setup,
        kinds=kinds,
        silent=is_silent(setup),
        private=getattr(setup.options, "talk", None) == "private",
        open_ledger=getattr(setup.options, "ledger", "public") == "public",
        terms_a_side=TERMS_A_SIDE,
        longest_message=LONGEST_MESSAGE,
    )
    return f"{briefing(setup)}\n\n{form}"


def is_silent(setup: Setup, seat: int | None = None) -> bool:
    """Talk that is switched off, for the table or a seat, must not come back as free text."""
    off = getattr(setup.options, "negotiation", None) == "off"
    return off or seat in getattr(setup.options, "muted", ())


def _filled(template: Path, setup: Setup, **values: Any) -> str:
    from jinja2 import StrictUndefined, Template

    text = Template(
        template.read_text(encoding="utf-8"),
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
    ).render(
        game=setup.game,
        players=setup.players,
        options=setup.options,
        components=setup.components,
        **values,
    )
    return text.strip()
