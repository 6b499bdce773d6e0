import mobzoo
from mobzoo.core.negotiation import offers


def at_a_sit_down(game="bootleggers", **options):
    env = mobzoo.env(game, players=4, **options)
    env.reset(seed=1)
    while not offers.menu(env.view()):
        env.step(env.view().legal_actions[0])
    return env


def rival(env):
    return f"player_{(env.view().seat + 1) % 4}"


def send(env, offer):
    for action in offers.spell(env.view(), offer):
        env.step(action)
