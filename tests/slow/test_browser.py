"""The browser table, as `mobzoo serve` runs it, in headless Chromium."""

import json
import random
import re
import shutil
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

import mobzoo
from mobzoo import Replay

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SEED = 7
PATIENCE_MS = 300_000  # a first use compiles
COMMAND = [sys.executable, "-m", "mobzoo_app"]


class Server:
    def __init__(self, folder):
        self.folder, self.port = folder, 0

    def start(self):
        options = f"--port {self.port} --seed {SEED} --agent heuristic --agent random"
        command = [*COMMAND, "serve", *options.split(), "--hint", "heuristic", "--dir", self.folder]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        found = re.search(r"http://127\.0\.0\.1:(\d+)", self.process.stdout.readline())
        self.address, self.port = found[0], int(found[1])

    def stop(self, how):
        self.process.send_signal(how)
        self.process.communicate(timeout=60)
        return self.process.returncode


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("games"))
    server.start()
    yield server
    assert server.stop(signal.SIGINT) == 0


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "these tests need `chromium` on PATH"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def page(browser, server):
    context = browser.new_context(viewport={"width": 1366, "height": 720}, base_url=server.address)
    context.set_default_timeout(PATIENCE_MS)
    faults = []
    context.on("weberror", lambda fault: faults.append(fault.error))
    context.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield context.new_page()
    context.close()
    assert faults == []


def settle(page):
    """Wait until the person is to move, or the game is over."""
    page.wait_for_selector("#turn[aria-busy=false]", state="attached")


def deal(page, game, players=None, seat=0, **options):
    page.goto("/")
    page.locator(f".game:has([value={mobzoo.get_game(game).name}])").click()
    page.select_option("#version", mobzoo.get_game(game).id)
    page.select_option("#players", str(players or mobzoo.get_game(game).players[0]))
    page.select_option("#seat", str(seat))
    page.locator("#opponents select").nth(0).select_option(label="random")
    for name, value in options.items():
        page.select_option(f"[name={name}]", str(value))
    page.click("#start")
    settle(page)


def log(page):
    return page.locator("#log li").all_text_contents()


def press(page, keys):
    page.keyboard.type(keys)
    settle(page)


# Where on the screen a click would reach each thing on the board, and each button of a move.
TARGETS = """() => {
  const spots = (selector) => [...document.querySelectorAll(selector)].flatMap((target) => {
    const box = target.getBoundingClientRect();
    const spot = [box.x + box.width / 2, box.y + box.height / 2];
    return target.contains(document.elementFromPoint(...spot)) ? [spot] : [];
  });
  return {
    over: document.querySelector("#result a") !== null,
    fault: document.querySelector("#notice.fault")?.textContent,
    nearby: spots("#nearby button"),
    form: spots("#cancel"),
    board: spots("#board [data-actions]:not(.ruled-out)"),
    buttons: spots("#choices [data-action]"),
  };
}"""


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("explosiv", {}),
        ("gangster", {}),
        ("bootleggers", {"rounds": 8, "negotiation": "trade"}),
        ("nostra_city", {"negotiation": "meeting"}),
    ],
)
def test_a_game_is_played_to_its_end_with_the_mouse(page, game, options):
    dice, clicks = random.Random(1), []
    deal(page, game, seat=1, **options)
    while not (found := page.evaluate(TARGETS))["over"]:
        assert not found.get("fault")
        assert len(clicks) < 2000
        order = ["board", "buttons"] if dice.random() < 0.6 else ["buttons", "board"]
        clicks.append(next(where for where in ("form", "nearby", *order) if found[where]))
        page.mouse.click(*dice.choice(found[clicks[-1]]))
        settle(page)
    assert {"board", "buttons"} <= set(clicks)

    with page.expect_download() as download:
        page.get_by_text("Download the replay").click()
    replay = Replay.load(download.value.path())
    end = replay.env()
    assert replay.names[:2] == ("random", "person")
    assert options.items() <= replay.setup.to_dict().items()
    assert page.locator("#seats .score").all_text_contents() == list(map(str, end.scores))
    assert page.locator("#result .won").count() == sum(pay > 0 for pay in end.rewards.values())
    assert len(log(page)) == len(end.view("player_1").events)
    expect(page.locator("#status")).to_have_text(re.compile("wins?$"))


def test_a_card_and_a_row_make_a_move_and_so_does_the_keyboard(page):
    deal(page, "explosiv")
    page.click('#board [data-actions="4 12 20"]')
    assert page.locator("#moves [data-action]").count() == 3
    page.click('#board [data-actions^="8 9 "]')
    settle(page)
    assert "You play 5 on row 2" in log(page)
    press(page, "/3 row 1\n")
    assert "You play 3 on row 1" in log(page)
    page.keyboard.press("h")
    hinted = page.locator("#follow").text_content()
    press(page, "f")
    assert f"You {hinted.lower()}" in log(page)
    page.keyboard.press("r")
    expect(page.locator("#rules")).to_contain_text("suitcase")


def test_offers_are_composed_countered_and_entered_in_the_ledger(page):
    deal(page, "nostra_city")
    page.locator("#board [data-actions]").last.click()
    page.locator("#nearby").get_by_text("Make an offer to Cleo").click()
    assert page.input_value("#partner") == "player_2"
    page.get_by_role("button", name="Send").click()
    expect(page.locator("#notice")).to_contain_text("at least one term")
    page.locator("#give .kind").nth(0).select_option("share")
    page.locator("#give .kind").nth(1).select_option("stay out")
    page.locator("#give .detail").nth(1).select_option(label="3")
    page.locator("#ask .kind").nth(0).select_option("share")
    page.fill("#message", "<img src=x> player_1 lies")
    page.get_by_role("button", name="Send").click()
    settle(page)
    lines = log(page)
    assert "You would give Cleo a promise not to bid on space 3" in lines
    assert "Cleo would give you a promise of full shares" in lines
    assert page.locator("#log q").text_content() == "<img src=x> player_1 lies"

    page.check("#quiet")
    settle(page)
    countered = accepted = False
    while not (countered and accepted and page.locator("#log [data-kind=kept]").count()):
        assert page.text_content("#status") != "You have the floor"
        if page.locator("#compose").count() and not countered:
            asked = page.locator("#on-table dd").nth(1).locator("div").all_text_contents()
            page.keyboard.press("o")
            kinds = page.locator("#give .kind").evaluate_all("all => all.map(one => one.value)")
            assert sum(map(bool, kinds)) == len([term for term in asked if term != "nothing"])
            page.locator("#give .kind").nth(0).select_option("acquittal")
            page.get_by_role("button", name="Send").click()
            countered = True
        elif page.locator("[data-key=a]").count():
            page.keyboard.press("a")
            accepted = True
        else:
            page.locator("#choices [data-action]").last.click()
        settle(page)
    assert any(re.fullmatch(r"You make \w+ a counter-offer", line) for line in log(page))
    assert any(line.startswith("You accept the offer of") for line in log(page))
    page.keyboard.press("w")
    kept = page.locator("#ledger .kept").all_inner_texts()
    assert sum(int(count[1:]) for count in kept) == page.locator("#log [data-kind=kept]").count()


def test_a_reload_a_killed_server_and_a_second_tab_lose_nothing(page, server):
    deal(page, "explosiv")
    page.locator("#moves button").first.click()
    settle(page)
    before = log(page), page.text_content("#board")
    page.reload()
    settle(page)
    assert (log(page), page.text_content("#board")) == before

    server.stop(signal.SIGKILL)
    page.locator("#moves button").first.click()
    expect(page.locator("#notice")).to_contain_text("doesn't answer")
    server.start()
    page.click("#retry")
    settle(page)
    assert log(page) == before[0]

    other = page.context.new_page()
    other.goto("/")
    other.locator("#saved a").first.click()
    settle(other)
    assert other.url == page.url
    other.locator("#moves button").first.click()
    settle(other)
    page.locator("#moves button").last.click()
    expect(page.locator("#notice")).to_contain_text("had moved on", timeout=PATIENCE_MS)
    assert log(page) == log(other) != before[0]

    file = server.folder / f"{page.url.rpartition('/')[2]}.json"
    assert len(json.loads(file.read_text())["replay"]["actions"]) == 4
    other.goto("/")
    other.on("dialog", lambda question: question.accept())
    with other.expect_response("**/api/lobby"):
        other.get_by_text("Delete").first.click()
    assert not file.exists()
