"""What a player is told once: the rules, and how to reply."""

import re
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


def instructions(setup: Setup, *, talk_only: bool = False) -> str:
    """The briefing, and then the form of a reply. It is the same for every seat and deal."""
    return f"{briefing(setup)}\n\n{_how_to('instructions.jinja', setup, talk_only=talk_only)}"


def short_instructions(setup: Setup, rules: bool, talk_only: bool, skips: dict[str, str]) -> str:
    """As `instructions`, for short prompts and standing orders."""
    form = _how_to("short_instructions.jinja", setup, rules=rules, talk_only=talk_only, skips=skips)
    game = setup.game
    lines = [_unwrapped(briefing(setup)) if rules else f"{game.id}, for {setup.players} players"]
    if game.prompting.fixtures:
        fixed = game.prompting.fixtures(game.state(setup.template[0].copy()), setup.components)
        lines += map(shortened, fixed)
    return "\n".join([*lines, "", form])


def shortened(words: str) -> str:
    """The game's own words with short names for the seats, and no spaces that only align."""
    words = re.sub(r"\bplayer_(\d)\b", r"p\1", words)
    return "\n".join(" ".join(line.split()) for line in words.splitlines() if line.strip())


def _unwrapped(prose: str) -> str:
    """A line for each paragraph, heading and item of a list."""
    heading, _, rest = prose.partition("\n")
    return shortened(heading + "\n" + re.sub(r"(?<!\n)\n(?!\n|- |\d\. )", " ", rest))


def _how_to(template: str, setup: Setup, **values: Any) -> str:
    terms = None if is_silent(setup) else setup.game.terms
    kinds = {kind.label: terms.terms[kind].about for kind in terms.kinds} if terms else {}
    return _filled(
        Path(__file__).with_name(template),
        setup,
        kinds=kinds,
        silent=is_silent(setup),
        private=getattr(setup.options, "talk", None) == "private",
        open_ledger=getattr(setup.options, "ledger", "public") == "public",
        terms_a_side=TERMS_A_SIDE,
        longest_message=LONGEST_MESSAGE,
        **values,
    )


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
