"""The page that `mobzoo replay --html` writes, in headless Chromium."""

import shutil

from playwright.sync_api import expect, sync_playwright

import mobzoo
from mobzoo_app.cli import main
from tests.slow.browser_table import FLAGS


def test_the_page_steps_and_plays_with_nothing_but_its_own_file(tmp_path):
    env = mobzoo.env("gangster", 2, max_cycles=6)
    env.reset(seed=0)
    env.say("<b>bold</b>")
    while not any(env.truncations.values()):
        env.step(env.view().legal_actions[0])
    env.replay(["<i>Ada</i>", "Bo"]).save(tmp_path / "game.json")
    file = tmp_path / "game.html"
    assert main(["replay", str(tmp_path / "game.json"), "--html", str(file)]) == 0

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page, fetched, errors = browser.new_page(), [], []
        page.on("request", lambda request: fetched.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(file.as_uri())
        count, board = page.locator("#count"), page.locator("#board svg")
        expect(count).to_have_text("Move 0 of 12")
        expect(board).to_contain_text("<i>Ada</i>: choose a colour")
        page.click("#next")
        expect(page.locator("#log li").last).to_contain_text('<i>Ada</i> says: "<b>bold</b>"')
        page.keyboard.press("End")
        expect(board).to_contain_text("The game was cut short")
        page.keyboard.press("ArrowLeft")
        expect(count).to_have_text("Move 11 of 12")
        page.locator("#slider").fill("8")
        expect(count).to_have_text("Move 8 of 12")
        page.select_option("#pace", label="Fast")
        page.click("#play")
        expect(count).to_have_text("Move 12 of 12")
        expect(page.locator("#play")).to_have_text("Play")
        assert page.locator("b, i").count() == 0
        browser.close()
    assert (fetched, errors) == ([file.as_uri()], [])
