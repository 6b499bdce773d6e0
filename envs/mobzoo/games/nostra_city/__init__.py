"""Nostra City, by Sébastien Gigaudaut and David Rakoto (Hazgaard)."""

from dataclasses import replace
from pathlib import Path

from mobzoo.core.game import Game
from mobzoo.games.nostra_city import (
    components,
    conduct,
    drawing,
    events,
    invariants,
    layout,
    observation,
    options,
    privacy,
    recall,
    rules,
    secrets,
    state,
    text,
    verdict,
)
from mobzoo.games.nostra_city.guide import GUIDE
from mobzoo.games.nostra_city.prompting import PROMPTING
from mobzoo.games.nostra_city.unobserved import UNOBSERVED, UNOBSERVED_V1

GAME = Game(
    name="nostra_city",
    version=0,
    summary="Share the takings or cheat, and bribe the Don's jury while snitches work against you",
    players=range(options.FEWEST_PLAYERS, state.SEATS + 1),
    state=state.StateV0,
    observation=layout.ObservationV0,
    secrets=layout.Secrets,
    actions=layout.ACTIONS,
    events=events.EVENTS_V0,
    options=options.NostraCityOptions,
    components=components.NostraCityComponents,
    default_components=Path(__file__).with_name("components.toml"),
    score_scale=10,
    configure=options.configure,
    to_dict=text.to_dict,
    text=text.text,
    action_name=text.action_name,
    reset=rules.reset,
    legal=rules.legal,
    apply=rules.apply,
    mask_is_open=rules.mask_is_open,
    observe=observation.observe,
    reveal=secrets.reveal,
    redact=secrets.redact,
    resample=secrets.resample,
    score=verdict.score,
    won=verdict.won,
    check=invariants.check,
    svg=drawing.draw,
    guide=GUIDE,
    briefing=Path(__file__).with_name("briefing.jinja"),
    prompting=PROMPTING,
    unobserved=UNOBSERVED,
    terms=layout.TERMS_V0,
    conduct=conduct.CONDUCT,
)
GAME_V1 = replace(
    GAME,
    version=1,
    state=state.State,
    observation=layout.Observation,
    events=events.EVENTS,
    default_components=Path(__file__).with_name("components-v1.toml"),
    observe=recall.observe_everything,
    unobserved=UNOBSERVED_V1,
    options=options.NostraCityOptionsV1,
    terms=layout.TERMS,
    privacy=privacy.PRIVACY,
)
