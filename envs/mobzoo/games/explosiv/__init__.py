"""Explosiv, by Michael Schacht (Piatnik)."""

from pathlib import Path

from mobzoo.core.game import Game
from mobzoo.games.explosiv import drawing, events, layout, observation, options, rules, state, text
from mobzoo.games.explosiv.guide import GUIDE
from mobzoo.games.explosiv.unobserved import UNOBSERVED

GAME = Game(
    name="explosiv",
    version=0,
    summary="Outbid rivals for suitcases of money, and leave them the ones that explode",
    players=range(2, state.SEATS + 1),
    state=state.State,
    observation=layout.Observation,
    secrets=layout.Secrets,
    actions=layout.ACTIONS,
    events=events.EVENTS,
    options=options.ExplosivOptions,
    components=options.ExplosivComponents,
    default_components=Path(__file__).with_name("components.toml"),
    score_scale=20,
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
    check=rules.check,
    svg=drawing.draw,
    guide=GUIDE,
    briefing=Path(__file__).with_name("briefing.jinja"),
    prompting=text.PROMPTING,
    unobserved=UNOBSERVED,
)
