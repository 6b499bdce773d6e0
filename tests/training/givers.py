"""Agents for Gifts, whose bargains have a worth that can be worked out by hand."""

import numpy as np

from mobzoo.core.negotiation import offers
from mobzoo_agents import Agent
from tests.testing import gifts


class Miser(Agent):
    """Offers nothing, refuses all, and pockets its coin."""

    def choose(self, views):
        return np.full(len(views), gifts.PASS)


class Gull(Agent):
    def choose(self, views):
        accept = gifts.TERMS.accept
        return np.where(views.action_mask[:, accept], accept, gifts.PASS)


class Swindler(Agent):
    """In the first round, buys the next seat's coin with a promise that it won't keep."""

    def choose(self, views):
        terms, legal = gifts.TERMS, views.action_mask
        actions = np.full(len(views), gifts.PASS)
        for row, view in enumerate(views):
            table = view.to_dict()
            if legal[row, terms.open + 1] and not table["round"] and not table["talk"]["promises"]:
                actions[row] = terms.open + 1
            elif offers.is_drafting(view):
                steps = (terms.give + gifts.Kind.GIFT, terms.ask + gifts.Kind.COIN, terms.send)
                actions[row] = next(step for step in steps if legal[row, step])
        return actions


class Broken(Agent):
    def choose(self, views):
        raise ValueError("no idea")
