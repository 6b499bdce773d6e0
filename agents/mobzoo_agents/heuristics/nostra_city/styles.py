"""The weights of Nostra City's heuristic. Values are in points of respect."""

from collections.abc import Mapping

import numpy as np

from mobzoo.core.records import F32, Array, Record


class Style(Record):
    # Character.
    talks: F32  # 1 if it makes and takes offers
    honour: F32  # the price that it puts on breaking a promise
    scruple: F32  # and on withholding a bill, over and above the risks
    share_honour: F32  # the same as `honour` for a promise of shares, in January
    last_chance: F32  # the part of that which is gone by June
    tit_for_tat: F32  # what it would give to withhold a bill from a seat that has wronged it
    revenge: F32  # the share of such a seat's loss that we count as our gain
    share_pact: F32  # what it adds to the worth of each share promised to it
    title_pact: F32  # and of a title, if the rival has promised it to nobody else
    truce: F32  # the share more that a promise of peace is worth
    own_turf: F32  # what it gives up to avoid each partner's share in a collection

    # The jury.
    jury: F32  # a step of the marker while the verdict is in doubt
    jury_per_seat: F32  # the share more for each seat over four, as more cheats make more snitches
    jury_if_ahead: F32  # the share more that it is worth to the leader, and less to the last
    jury_for_snitch: F32
    jury_late: F32  # the share more that it is worth with each month
    safe_margin: F32  # steps on our side at which a further one is worth half
    margin_per_month: F32
    dread: F32  # steps toward guilty that each snitch is expected to add before the end
    rival_push: F32  # what a rival's unseen bribe is taken to do

    # Money.
    money: F32  # $10k in January
    money_in_june: F32
    bribe_use: F32  # the chance that a helpful bill will get to be a bribe
    income: F32  # a drawn bill

    # The street.
    wiseguy: F32  # for each month left
    turf: F32
    team: F32  # a wiseguy or turf, for Fine Team
    good_power: F32
    underboss: F32  # as a share of its respect, since rivals get the other titles
    probe_months: F32  # how long an investigation would stay if we left it
    rival_bids: F32  # bids expected of a rival who is yet to bid
    rival_bill: F32  # $k taken for each bill of a rival's bid
    crowding: F32  # how strongly rivals are drawn to the best card
    bid_prospect: F32  # the share of a card's value that a wiseguy kept for bidding brings
    whim: F32  # noise on the choice of a space, so that equals don't all pile on one

    # Vendettas.
    own_card: F32  # drawing a vendetta card, while behind
    rival_card: F32  # a rival's drawing one, unless it is a snitch card
    new_snitch: F32  # a rival's turning snitch, in January
    spite: F32  # the share of the strongest rival's loss that we count as our gain
    wisdom: F32  # a vendetta card that may decide Wisdom and Virtue


_HONEST = {
    "talks": 1,
    "honour": 10,
    "scruple": 0.1,
    "own_turf": 0,
    "share_honour": 10,
    "last_chance": 0,
    "tit_for_tat": 0,
    "revenge": 0,
    "share_pact": 0,
    "title_pact": 0,
    "truce": 0,
    "jury": 0.3,
    "jury_per_seat": 0.18,
    "jury_if_ahead": 0.25,
    "jury_for_snitch": 2.32,
    "jury_late": 0.19,
    "safe_margin": 2.5,
    "margin_per_month": 0.18,
    "dread": 2.97,
    "rival_push": 2.86,
    "money": 0.3,
    "money_in_june": 0.06,
    "bribe_use": 0.32,
    "income": 0.3,
    "wiseguy": 0.31,
    "turf": 0.46,
    "team": 0.47,
    "good_power": 0.44,
    "underboss": 1.14,
    "probe_months": 0.37,
    "rival_bids": 1.54,
    "rival_bill": 14.92,
    "crowding": 1.93,
    "bid_prospect": 0.3,
    "whim": 0.25,
    "own_card": 0.59,
    "rival_card": 0.35,
    "new_snitch": 3.61,
    "spite": 0.47,
    "wisdom": 3,
}
WEIGHTS = {
    "honest": _HONEST,
    "rat": {**_HONEST, "honour": 0, "share_honour": 0, "scruple": -0.3, "own_card": 1.0},
    "loner": {**_HONEST, "talks": 0, "scruple": 0, "own_turf": 0.1},
}

# The character is chosen. The other weights were fitted to v1's cards by self-play.
_TEMPTED = {
    **_HONEST,
    "scruple": 0,
    "share_honour": 0.25,
    "last_chance": 1,
    "tit_for_tat": 0.31,
    "revenge": 0.1,
    "share_pact": 0.1,
    "title_pact": 0.5,
    "truce": 2,
    "jury": 0.146,
    "jury_if_ahead": 0.41,
    "jury_for_snitch": 4.39,
    "jury_late": 0.11,
    "safe_margin": 2.77,
    "dread": 2.06,
    "rival_push": 2.06,
    "money": 0.17,
    "money_in_june": 0.13,
    "bribe_use": 0.33,
    "income": 0.56,
    "wiseguy": 0.42,
    "turf": 0.45,
    "team": 0.43,
    "good_power": 0.32,
    "underboss": 0.87,
    "probe_months": 0.35,
    "rival_bids": 1.07,
    "rival_bill": 22.3,
    "crowding": 2.36,
    "bid_prospect": 0.2,
    "whim": 0.28,
    "own_card": 0.17,
    "rival_card": 0.03,
    "new_snitch": 1.03,
    "spite": 0.38,
    "wisdom": 0.48,
}
WEIGHTS_V1 = {
    "tempted": _TEMPTED,
    "honest": {**_TEMPTED, "share_honour": 10, "last_chance": 0},
    "rat": {**_TEMPTED, "honour": 0, "share_honour": 0, "scruple": -0.3},
    "loner": {**_TEMPTED, "talks": 0, "own_turf": 0.1},
}


def _table(styles: Mapping[str, Mapping[str, float]]) -> Array:
    rows = [[weights[field.name] for field in Style.layout] for weights in styles.values()]
    return np.array(rows, np.float32)


STYLES, STYLES_V1 = _table(WEIGHTS), _table(WEIGHTS_V1)
