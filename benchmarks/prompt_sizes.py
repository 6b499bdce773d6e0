"""How much text a game is for one seat: `python -m benchmarks.prompt_sizes`."""

import mobzoo
import mobzoo_agents
from mobzoo import text
from mobzoo.core.negotiation.offers import is_drafting

DEALS = 3


def prompts_of_first_seat(setup: mobzoo.Setup, deal: int) -> list[str]:
    env, agent = mobzoo.env(setup), mobzoo_agents.load("heuristic", setup, seed=deal)
    env.reset(seed=deal)
    prompts = []
    while not env.terminations[env.agent_selection]:
        view = env.view()
        if view.seat == 0 and not is_drafting(view):
            prompts.append(text.prompt(view))
        env.step(agent.act(view))
    return prompts


def main() -> None:
    print("| Game | Turns a seat | Characters of instructions | Characters a prompt |")
    print("|---|---|---|---|")
    for game in mobzoo.list_games():
        setup = mobzoo.setup(game, players=4)
        sizes = [len(each) for deal in range(DEALS) for each in prompts_of_first_seat(setup, deal)]
        turns, mean = len(sizes) / DEALS, sum(sizes) / len(sizes)
        print(f"| {game} | {turns:.0f} | {len(text.instructions(setup)):,} | {mean:,.0f} |")


if __name__ == "__main__":
    main()
