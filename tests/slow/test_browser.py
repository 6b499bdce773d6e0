"""The browser table, as `mobzoo serve` runs it, in headless Chromium."""

import json
import math
import random
import re
import shutil
import signal
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

import mobzoo
from mobzoo import Replay
from tests.slow.browser_table import (
    DOUBLE_CLICK_MS,
    FLAGS,
    LAPTOP,
    PATIENCE_MS,
    PHONE,
    SMALLEST_TEXT,
    Server,
    click,
    log,
    settle,
    thing,
    visit,
)
from tests.slow.firefox import firefox

FULL_TABLES = [("explosiv", 4), ("gangster", 5), ("bootleggers-v1", 6), ("nostra_city-v1", 5)]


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


@contextmanager
def opened(browser, server, **device):
    context = browser.new_context(base_url=server.address, **device)
    context.set_default_timeout(PATIENCE_MS)
    expect.set_options(timeout=PATIENCE_MS)
    faults = []
    context.on("weberror", lambda fault: faults.append(fault.error))
    context.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield context.new_page()
    context.close()
    assert faults == []


@pytest.fixture
def page(browser, server):
    with opened(browser, server, viewport=LAPTOP) as page:
        yield page


@pytest.fixture
def phone(browser, server):
    with opened(browser, server, viewport=PHONE, has_touch=True, is_mobile=True) as page:
        yield page


def deal(page, game, players=None, seat=0, **options):
    page.goto("/")
    page.locator(f".game:has([value={mobzoo.get_game(game).name}])").click()
    page.select_option("#version", mobzoo.get_game(game).id)
    page.select_option("#players", str(players or mobzoo.get_game(game).players[0]))
    page.select_option("#seat", str(seat))
    page.locator("#opponents select").nth(0).select_option(label="random")
    page.click("#more summary")
    for name, value in options.items():
        page.select_option(f"[name={name}]", str(value))
    page.click("#start")
    settle(page)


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
    sums: spots("#sums[open] #go-on"),
    confirm: spots("#confirm"),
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
        ("bootleggers-v1", {"rounds": 8, "negotiation": "trade"}),
        ("nostra_city-v1", {"negotiation": "meeting"}),
    ],
)
def test_a_game_is_played_to_its_end_with_the_mouse(page, game, options):
    dice, clicks, last = random.Random(1), [], (0, 0)
    deal(page, game, seat=1, **options)
    while not (found := page.evaluate(TARGETS))["over"] or found["sums"]:
        assert not found.get("fault")
        assert len(clicks) < 2000
        order = ["board", "buttons"] if dice.random() < 0.6 else ["buttons", "board"]
        order = ["sums", "confirm", "form", "nearby", *order]
        clicks.append(next(where for where in order if found[where]))
        spot = dice.choice(found[clicks[-1]])
        if math.dist(spot, last) < 30:
            page.mouse.click(600, 20)  # on nothing, so that the next is no double-click
        page.mouse.click(*(last := spot))
        page.wait_for_selector("#turn[aria-busy=false], #sums[open]", state="attached")
    assert {"board", "buttons"} <= set(clicks)
    assert clicks.count("sums") == page.locator("#log .sums").count() + 1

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
    click(page, '#board [data-actions^="8 9 "]')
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
    deal(page, "nostra_city-v1")
    thing(page, "offer to Cleo").click(position={"x": 20, "y": 20})
    page.locator("#nearby").get_by_text("Make an offer to Cleo").click()
    assert page.input_value("#partner") == "player_2"
    page.get_by_role("button", name="Send").click()
    expect(page.locator("#notice")).to_contain_text("at least one term")
    page.locator("#give .kind").nth(0).select_option("share")
    page.locator("#give .kind").nth(1).select_option("stay out")
    page.locator("#give .detail").nth(1).select_option(label="…not to bid on space 3")
    page.locator("#ask .kind").nth(0).select_option("share")
    page.fill("#message", "<img src=x> player_1 lies")
    click(page, "#offer .primary")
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
            page.locator("#message").press("Enter")
            countered = True
        elif page.locator("[data-key=a]").count():
            page.locator("[data-key=a]").press("Enter")
            accepted = True
        else:
            page.locator("#confirm, #choices [data-action]").locator("visible=true").last.press(
                "Enter"
            )
        settle(page)
    assert any(re.fullmatch(r"You make \w+ a counter-offer", line) for line in log(page))
    assert any(line.startswith("You accept the offer of") for line in log(page))
    page.keyboard.press("w")
    kept = page.locator("#ledger td .kept").all_inner_texts()
    assert sum(int(count[1:]) for count in kept) == page.locator("#log [data-kind=kept]").count()
    verdicts = page.locator("#log :is([data-kind=kept], [data-kind=broken], [data-kind=void])")
    listed = [re.sub("[✓✗] ", "", line) for line in page.locator("#judged li").all_text_contents()]
    assert listed[::-1] == verdicts.all_text_contents()


def test_a_reload_a_killed_server_and_a_second_tab_lose_nothing(page, server):
    deal(page, "explosiv")
    click(page, "#moves button")
    before = log(page), page.text_content("#board")
    page.reload()
    settle(page)
    assert (log(page), page.text_content("#board")) == before

    server.stop(signal.SIGKILL)
    page.locator("#moves button").first.click()
    expect(page.locator("#notice")).to_contain_text("doesn't answer")
    server.start()
    click(page, "#retry")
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


@pytest.mark.parametrize("game", [game for game, _ in FULL_TABLES])
def test_a_double_click_makes_one_move(page, server, game):
    visit(page, server.seat_at(game, 4))
    sent = []
    page.on("request", lambda request: "/steps" in request.url and sent.append(request))
    box = page.locator("#choices [data-action]").first.bounding_box()
    spot = {"x": box["x"] + 20, "y": box["y"] + 10, "button": "left", "clickCount": 1}
    browser = page.context.new_cdp_session(page)
    # The second click is stamped 190 ms after the first, however long the move takes.
    start = page.evaluate("Date.now() / 1000")
    for stamp in (start, start + 0.19, start + 0.9):
        for kind in ("mousePressed", "mouseReleased"):
            browser.send("Input.dispatchMouseEvent", spot | {"type": kind, "timestamp": stamp})
        settle(page)
        if stamp == start:  # whatever the new layout, put a move's button under the pointer again
            down = box["y"] - page.locator("#choices [data-action]").first.bounding_box()["y"]
            page.locator("#turn").evaluate("(it, y) => it.style.translate = `0 ${y}px`", down)
        assert len(sent) == (1 if stamp < start + 0.5 else 2)


def test_a_dimmed_district_gives_the_reason_and_plays_nothing(page, server):
    path = server.seat_at("gangster", 4)
    visit(page, path)
    card = thing(page, "^drive 1 to")
    click(page, card)
    dimmed = page.locator("#board .ruled-out").filter(has_text="Roads to")
    assert dimmed.count() > 1
    for district in dimmed.all():
        district.click(position={"x": 30, "y": 12}, force=True)
        expect(page.locator("#nearby")).to_contain_text("doesn't go with your choice")
        page.mouse.click(600, 20)
    assert server.moves(path) == []
    assert all("Drive 1" in name for name in page.locator("#moves [data-action]").all_inner_texts())
    page.locator("#board [data-actions]:not(.ruled-out)").filter(has_text="Roads to").first.click(
        position={"x": 30, "y": 12}
    )
    settle(page)
    assert any(re.fullmatch(r"You \(blue\) drive to .* with the 1", line) for line in log(page))


def can_aim(view):
    cards = ("play Hit", "play Mob War", "play Moll", "play Turf War", "play Thirsty")
    return any(view.action_name(action) in cards for action in view.legal_actions)


def can_sell_peace(view):
    return any("sell protection" in view.action_name(action) for action in view.legal_actions)


@pytest.mark.parametrize(
    ("moment", "first_step", "question"),
    [
        (can_aim, "^Play (Hit|Mob War|Moll|Turf War|Thirsty)", "^Aim "),
        (can_sell_peace, "sell peace", "Name your price"),
    ],
)
def test_a_card_or_a_common_deal_is_taken_back_until_it_is_whole(
    page, server, moment, first_step, question
):
    path = server.seat_at("bootleggers-v1", 4, moment)
    visit(page, path)
    before = server.moves(path), log(page), page.text_content("#board")
    button = page.locator("#moves button").filter(has_text=re.compile(first_step))
    for take_back in (lambda: click(page, "#take-back"), lambda: page.keyboard.press("Escape")):
        click(page, button)
        expect(page.locator("#status")).to_have_text(re.compile(question))
        assert server.moves(path) == before[0]
        take_back()
        expect(page.locator("#begun")).to_be_empty()
        settle(page)
        assert (server.moves(path), log(page), page.text_content("#board")) == before
    click(page, button)
    while page.locator("#take-back").count():
        click(page, "#moves [data-action]")
    assert len(server.moves(path)) >= len(before[0]) + 2


def written(page):
    fields = page.locator("#offer :is(.term select, input)").locator("visible=true")
    return fields.evaluate_all("all => all.map(it => it.selectedOptions?.[0].text ?? it.value)")


def test_a_draft_stays_through_esc_a_reload_a_new_partner_and_a_restart(page, server):
    def differ_in_money(view):
        table = view.to_dict()
        money = [mob["money"] for at, mob in enumerate(table["mobs"]) if at != view.seat]
        return table["talk"]["stage"] == "floor" and 0 < min(money) < max(money) <= 20

    path = server.seat_at("bootleggers-v1", 4, differ_in_money)
    visit(page, path)
    before = server.moves(path)
    rivals = sorted(
        (int(chip.locator(".score").inner_text()), chip.locator("strong").inner_text())
        for chip in page.locator("#seats li:has(small)").all()
    )
    (_, poorest), (most, richest) = rivals[0], rivals[-1]
    page.keyboard.press("o")
    page.select_option("#partner", label=richest)
    page.locator("#give .kind").first.select_option("peace")
    page.locator("#ask .kind").first.select_option("money")
    page.locator("#ask .detail").first.select_option(label=f"${most}G")
    page.fill("#message", "Last chance")
    draft = written(page)

    page.keyboard.press("Escape")
    click(page, page.get_by_text("Go on with your draft"))
    assert written(page) == draft
    page.reload()
    settle(page)
    assert written(page) == draft
    page.select_option("#partner", label=poorest)
    assert written(page) == draft
    expect(page.get_by_text(f"Not possible with {poorest}").locator("visible=true")).to_have_count(
        1
    )
    page.select_option("#partner", label=richest)

    server.stop(signal.SIGKILL)
    click(page, "#offer .primary")
    expect(page.locator("#notice")).to_contain_text("doesn't answer")
    server.start()
    click(page, "#retry")
    assert (written(page), server.moves(path)) == (draft, before)
    click(page, "#offer .primary")
    assert f"{richest} would give you ${most}G" in log(page)
    assert page.locator("#log q").text_content() == "Last chance"
    assert page.locator("#offer").is_hidden()


@pytest.mark.parametrize(("game", "players"), FULL_TABLES)
def test_a_full_table_is_readable_on_a_phone_and_a_laptop(phone, server, game, players):
    late = {"explosiv": 60, "gangster": 150}.get(game, 700)
    path = server.seat_at(game, players, lambda view: view.as_views.decisions[0] > late)
    for screen in (PHONE, LAPTOP):
        phone.set_viewport_size(screen)
        visit(phone, path)
        assert phone.text_content("#status") != "Your move"
        assert phone.text_content("#follows")
        for tab in phone.get_by_role("tab").all():
            tab.tap()
            assert phone.evaluate(SMALLEST_TEXT) >= 12
        for part in ("Key to the picture", "Cards"):
            phone.locator("#rules summary", has_text=part).tap()
        assert phone.locator("#rules svg").count() > 5 < phone.locator("#rules dt").count()
        assert phone.evaluate(SMALLEST_TEXT) >= 12
        overflow = "it => it.scrollWidth - it.clientWidth"
        assert phone.locator("html").evaluate(overflow) == 0
        pans = game == "gangster" and screen == PHONE
        assert (phone.locator("#board").evaluate(overflow) > 1) == pans


def test_a_finger_reads_a_card_before_it_plays_it_and_two_taps_make_a_move(phone, server):
    path = server.seat_at("bootleggers-v1", 4, lambda view: view.to_dict()["ask"] == "pick")
    visit(phone, path)
    before = server.moves(path)
    thing(phone, "take ").first.tap()
    expect(phone.locator("#nearby p")).to_contain_text(":")
    assert server.moves(path) == before
    phone.wait_for_timeout(DOUBLE_CLICK_MS)
    phone.locator("#nearby button").tap()
    expect(phone.locator("#log, #begun").filter(has_text="You take")).to_have_count(1)

    path = server.seat_at("explosiv", 2)
    visit(phone, path)
    thing(phone, r"play 5 on row 1\s+play 5 on row 2").tap()
    thing(phone, r"play 1 on row 2\s+play 2").tap()
    settle(phone)
    assert "You play 5 on row 2" in log(phone)
    assert len(server.moves(path)) == 2


def test_a_finger_counters_an_offer_in_a_form_that_fits_the_phone(phone, server):
    def is_asked(view):
        return view.to_dict()["talk"]["stage"] == "answer"

    visit(phone, server.seat_at("bootleggers-v1", 4, is_asked))
    phone.tap("#compose")
    expect(phone.locator("#offer .primary")).to_be_in_viewport(ratio=1)
    phone.locator("#ask .detail").first.select_option(index=1)
    phone.tap("#offer .primary")
    expect(phone.locator("#log")).to_contain_text(re.compile(r"You make \w+ a counter-offer"))


def test_a_rivals_card_can_be_read_by_pointer_and_by_keyboard(page, server):
    visit(page, server.seat_at("nostra_city-v1", 3))
    card = thing(page, "offer to Bugsy").locator("g", has_text=re.compile(r"^\w+ \w+.*: ")).last
    note, box = card.text_content(), card.bounding_box()
    topmost = "([x, y]) => document.elementFromPoint(x, y).parentElement.firstChild.textContent"
    assert page.evaluate(topmost, [box["x"] + 10, box["y"] + 10]) == note
    page.keyboard.press("b")
    notes = []
    while note not in notes:
        page.keyboard.press("ArrowRight")
        notes.append(page.text_content("#nearby"))
        assert len(notes) < 80


def test_a_finished_game_shows_its_result_and_its_bargains_and_goes_on_from_any_move(page, server):
    path = server.seat_at("nostra_city-v1", 3, lambda view: False)
    played = server.moves(path)
    page.goto(path)
    expect(page.locator("#sums")).to_contain_text(re.compile("The Don is (acquitted|convicted)"))
    settle(page)
    outcome, names = page.text_content("#status"), page.locator("#seats strong").all_inner_texts()
    page.goto("/")
    entry = page.locator("#saved li").first
    expect(entry.locator(".result b")).to_have_text(re.sub("wins?$", "won", outcome))
    entry.get_by_text("Replay").click()
    expect(page.locator("#status")).to_have_text(f"Move 0 of {len(played)}")
    assert page.locator("#seats strong").all_inner_texts() == names
    expect(page.locator("#player")).to_be_visible()
    page.keyboard.press("End")
    expect(page.locator("#status")).to_have_text(outcome)
    page.keyboard.press("d")
    bargain = page.locator("#bargains li").first
    expect(bargain.locator(".worth")).to_contain_text(re.compile(r"chance \S[\d.]+% \(.* to "))
    at = int(bargain.locator("button").inner_text().split()[-1])
    click(page, bargain.locator("button"))
    expect(page.locator("#status")).to_have_text(f"Move {at} of {len(played)}")
    assert page.text_content("#on-table") == bargain.locator(".terms").text_content()
    with page.expect_navigation(url=re.compile(r"/games/\w+$")):
        page.click("#branch")
    settle(page)
    assert server.moves(page.url)[:at] == played[:at]
    assert len(server.moves(page.url)) < len(played)
    assert server.moves(path) == played


def test_firefox_plays_at_both_sizes_and_keeps_a_draft(server, tmp_path):
    with firefox(tmp_path) as tab:
        for screen in (LAPTOP, PHONE):
            tab.resize(screen)
            path = server.seat_at("explosiv", 2)
            tab.visit(server.address + path)
            tab.wait_for("#turn[aria-busy=false]")
            assert tab.evaluate(f"({SMALLEST_TEXT})()") >= 12
            tab.click('#board [data-actions="4 12 20"]')
            tab.wait_for("#board .picked")
            tab.click('#board [data-actions^="8 9 "]')
            tab.wait_for("#turn[aria-busy=false]:not(:has([data-action='4'])) #moves button")
            assert server.moves(path)[0] == 12
        path = server.seat_at("nostra_city-v1", 3)
        tab.visit(server.address + path)
        tab.click("#compose")
        tab.click("#message")
        tab.type("Deal?")
        tab.visit(server.address + path)
        tab.wait_for("#offer:not([hidden])")
        assert tab.evaluate("document.querySelector('#message').value") == "Deal?"
        assert tab.faults == []
