"""Nostra City's options, and the record that every deal starts from."""

from typing import Literal

from pydantic import Field

from mobzoo.core.events import EVERYBODY
from mobzoo.core.negotiation.options import TalkOptions, WideTalkOptions, configure_talk
from mobzoo.games.nostra_city.cards import (
    ALL_TRAFFICS,
    ATLANTIC_CITY,
    ATTACKS,
    FIRST_INVESTIGATION,
    FIRST_TURF,
    HELD_KINDS,
    TITLE_RESPECT,
    Bonus,
    Business,
    Power,
    Probe,
    Vendetta,
)
from mobzoo.games.nostra_city.components import NostraCityComponents, code
from mobzoo.games.nostra_city.packs import fill, move
from mobzoo.games.nostra_city.state import DECK, Box, State

FEWEST_PLAYERS = 3


class NostraCityOptions(TalkOptions):
    negotiation: Literal["full", "meeting", "off"] = Field(
        "full",
        description="Sit-downs before Business and before the Meeting, before the Meeting only, "
        "or never",
    )


class NostraCityOptionsV1(WideTalkOptions, NostraCityOptions):
    pass


def configure(state: State, options: NostraCityOptions, components: NostraCityComponents) -> None:
    configure_talk(state, options)
    state.talk_before_business = options.negotiation == "full"
    state.talk_before_meeting = options.negotiation != "off"
    state.verdict = components.verdict_start[state.players - FEWEST_PLAYERS]
    _describe_cards(state.box, components)
    _deal_bills(state, components)
    _build_vendetta_deck(state, components)


def _businesses(*labels: str | None) -> int:
    return sum(1 << code(Business, label) for label in labels if label is not None)


def _describe_cards(box: Box, components: NostraCityComponents) -> None:
    box.respect[:] = [*(card.respect for card in components.cards), *TITLE_RESPECT]
    for card, wiseguy in enumerate(components.all_wiseguys):
        box.effect[card] = code(Power, wiseguy.power)
        box.amount[card] = wiseguy.amount or 0
        if box.effect[card] == Power.OPEN_BRIBE:
            box.open_bribe_bonus = box.amount[card]
    for card, turf in enumerate(components.turfs, FIRST_TURF):
        box.businesses[card] = _businesses(*turf.boroughs, turf.traffic)
    box.businesses[ATLANTIC_CITY] = ALL_TRAFFICS
    for business in Business:
        turfs = range(FIRST_TURF, ATLANTIC_CITY + 1)
        box.turfs_in[business] = sum((box.businesses[at] >> business & 1) << at for at in turfs)
    for card, investigation in enumerate(components.investigations, FIRST_INVESTIGATION):
        box.effect[card] = code(Probe, investigation.effect)
        box.amount[card] = investigation.bribe
        box.businesses[card] = _businesses(investigation.traffic)
    box.bonus_respect[:] = [getattr(components.bonuses, bonus.name.lower()) for bonus in Bonus]


def _deal_bills(state: State, components: NostraCityComponents) -> None:
    fill(state, state.bills, [bill.count for bill in components.bills])
    for kind, bill in enumerate(components.bills):
        state.box.worth[kind] = bill.value
        state.box.push[kind] = bill.push
        for seat in range(state.players):
            for _ in range(bill.dealt):
                move(state, state.bills, DECK, seat, kind, EVERYBODY)


def _build_vendetta_deck(state: State, components: NostraCityComponents) -> None:
    counts = [0 if kind < HELD_KINDS else 1 for kind in Vendetta]
    for card in components.vendetta.cards:
        kind = code(Vendetta, card.effect)
        counts[kind] = card.count
        if kind < ATTACKS:
            state.box.payback_amount[kind] = card.amount or 0
    pack = state.vendettas
    fill(state, pack, counts)
    pack.never_hidden = pack.of_kind[Vendetta.WISEGUY] | pack.of_kind[Vendetta.TURF]
