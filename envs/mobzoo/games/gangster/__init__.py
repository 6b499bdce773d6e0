"""Gangster, by Thorsten Gimmler (Amigo, 2007)."""

from pathlib import Path

from mobzoo.core.game import Game
from mobzoo.games.gangster import (
    drawing,
    events,
    invariants,
    layout,
    observation,
    options,
    rules,
    state,
    text,
)
from mobzoo.games.gangster.guide import GUIDE
from mobzoo.games.gangster.unobserved import UNOBSERVED

GAME = Game(
    name="gangster",
    version=0,
    summary="Drive gangsters round Chicago for majorities, and rivals' gangsters to the harbour",
    players=range(2, state.COLOURS + 1),
    state=state.State,
    observation=layout.Observation,
    secrets=layout.Secrets,
    actions=layout.ACTIONS,
    events=events.EVENTS,
    options=options.GangsterOptions,
    components=options.GangsterComponents,
    default_components=Path(__file__).with_name("components.toml"),
    score_scale=100,
    configure=options.configure,
    to_dict=text.to_dict,
    text=text.text,
    action_name=text.action_name,
    reset=rules.reset,
    legal=rules.legal,
    apply=rules.apply,
    mask_is_open=rules.mask_is_open,
    observe=observation.observe,
    reveal=observation.reveal,
    redact=observation.redact,
    resample=observation.resample,
    score=rules.score,
    won=rules.won,
    check=invariants.check,
    svg=drawing.draw,
    guide=GUIDE,
    briefing=Path(__file__).with_name("briefing.jinja"),
    prompting=text.PROMPTING,
    unobserved=UNOBSERVED,
)
