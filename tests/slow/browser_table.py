"""A real `mobzoo serve`, and what the tests of its pages do with it."""

import re
import secrets
import subprocess
import sys

import mobzoo
import mobzoo_agents
from mobzoo_app.play import saved_games
from mobzoo_app.play.saved_games import SaveFile
from mobzoo_app.play.table import Table, versions_of

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SEED = 7
PATIENCE_MS = 40_000  # a first use compiles
DOUBLE_CLICK_MS = 520
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 844}

# The size on the screen of the smallest text that is shown.
SMALLEST_TEXT = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  let smallest = Infinity;
  while (walker.nextNode()) {
    const holder = walker.currentNode.parentElement;
    if (!walker.currentNode.data.trim() || !holder.getClientRects().length) continue;
    const scale = holder.getScreenCTM?.().a ?? 1;
    smallest = Math.min(smallest, scale * parseFloat(getComputedStyle(holder).fontSize));
  }
  return Math.round(10 * smallest) / 10;
}"""


class Server:
    def __init__(self, folder):
        self.folder, self.port = folder, 0

    def start(self):
        options = f"--port {self.port} --seed {SEED} --agent heuristic --agent random"
        command = [sys.executable, "-m", "mobzoo_app", "serve", *options.split()]
        command += ["--hint", "heuristic", "--dir", self.folder]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        found = re.search(r"http://127\.0\.0\.1:(\d+)", self.process.stdout.readline())
        self.address, self.port = found[0], int(found[1])

    def stop(self, how):
        self.process.send_signal(how)
        self.process.communicate(timeout=60)
        return self.process.returncode

    def seat_at(self, game, players, moment=lambda view: True):
        """The page of a game between heuristics, taken over at its first such choice, or ended."""
        env = mobzoo.env(game, players)
        env.reset(seed=1)
        agent = mobzoo_agents.load("heuristic", env.setup, seed=0)
        while (view := env.view()).legal_actions:
            if len(view.legal_actions) > 1 and moment(view):
                break
            env.step(agent.act(view))
        table = Table(env, view.seat, ["heuristic"], 0, versions_of(["heuristic"], env.setup.game))
        name = secrets.token_hex(6)
        SaveFile.new(self.folder / f"{name}.json", table).close()
        return f"/games/{name}"

    def moves(self, path):
        """The actions that have been saved."""
        return saved_games.read(self.folder / f"{path.rpartition('/')[2]}.json").replay["actions"]


def settle(page):
    """Wait until the person is to move or the game is over, past any sums."""
    while page.wait_for_selector("#turn[aria-busy=false], #sums[open]", state="attached"):
        if not page.locator("#sums[open]").count():
            return
        page.keyboard.press("Enter")
        page.wait_for_function("() => !document.querySelector('#go-on:focus')")


def visit(page, path):
    page.goto(path)
    settle(page)


def click(page, target):
    """A click that is no part of a double-click."""
    page.wait_for_timeout(DOUBLE_CLICK_MS)
    (page.locator(target) if isinstance(target, str) else target).first.click()
    settle(page)


def log(page):
    return page.locator("#log li").all_text_contents()


def thing(page, words):
    """What can be played on the board and has these words in its tooltip."""
    return page.locator("#board [data-actions]").filter(has_text=re.compile(words))
