import numpy as np

from mobzoo.games.bootleggers.options import MOST_DEMAND_DICE
from mobzoo_agents.heuristics.bootleggers.market import MEAN_SALES


def test_the_stored_table_holds_the_mean_sales_of_every_roll():
    most = MOST_DEMAND_DICE + 1  # with Thirsty
    totals, chances, rows = np.arange(6 * most + 1), np.ones(1), []
    for _ in range(most + 1):
        rows.append([np.minimum(totals[: len(chances)], crates) @ chances for crates in totals])
        chances = np.convolve(chances, [0] + [1 / 6] * 6)
    np.testing.assert_allclose(MEAN_SALES, rows, rtol=1e-14)
