"""Bootleggers, by Don Beyer, Ray Eifler and Steve Gross (Eagle Games, 2004)."""

from dataclasses import replace
from pathlib import Path

from mobzoo.core.game import Game
from mobzoo.core.negotiation.events import talk_events
from mobzoo.games.bootleggers import (
    action_names,
    conduct,
    data,
    drawing,
    events,
    invariants,
    layout,
    layout_v1,
    observation,
    observation_v1,
    offer_details,
    options,
    privacy,
    rules,
    secrets,
    state,
    text,
)
from mobzoo.games.bootleggers.guide import GUIDE
from mobzoo.games.bootleggers.prompting import PROMPTING
from mobzoo.games.bootleggers.unobserved import UNOBSERVED, UNOBSERVED_V1

GAME = Game(
    name="bootleggers",
    version=0,
    summary="Make, ship and sell whisky, with deals, threats and promises that bind nobody",
    players=range(state.FEWEST_SEATS, state.SEATS + 1),
    state=state.StateV0,
    observation=layout.Observation,
    secrets=layout.Secrets,
    actions=layout.ACTIONS,
    events=talk_events(layout.TERMS) | events.EVENTS,
    options=options.BootleggersOptions,
    components=options.BootleggersComponents,
    default_components=Path(__file__).with_name("components.toml"),
    score_scale=50,
    configure=options.configure,
    to_dict=data.to_dict,
    text=text.text,
    action_name=action_names.action_name,
    reset=rules.reset,
    legal=rules.legal,
    apply=rules.apply,
    mask_is_open=rules.mask_is_open,
    observe=observation.observe,
    reveal=secrets.reveal,
    redact=secrets.redact,
    resample=secrets.resample,
    score=rules.score,
    won=rules.won,
    check=invariants.check,
    svg=drawing.draw,
    guide=GUIDE,
    briefing=Path(__file__).with_name("briefing.jinja"),
    prompting=PROMPTING,
    unobserved=UNOBSERVED,
    terms=layout.TERMS,
    conduct=conduct.CONDUCT,
    term_details=offer_details.DETAILS,
)
GAME_V1 = replace(
    GAME,
    version=1,
    state=state.State,
    observation=layout_v1.Observation,
    actions=layout_v1.ACTIONS,
    events=talk_events(layout_v1.TERMS) | events.EVENTS | events.DEBT_EVENTS,
    observe=observation_v1.observe,
    options=options.BootleggersOptionsV1,
    terms=layout_v1.TERMS,
    privacy=privacy.PRIVACY,
    conduct=conduct.CONDUCT_V1,
    unobserved=UNOBSERVED_V1,
)
