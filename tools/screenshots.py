"""Retakes the pictures of the browser table in docs/: `python -m tools.screenshots`."""

import io
import shutil
import signal
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from mobzoo.core.drawing.palette import NIGHT
from mobzoo.core.registry import newest_version
from tests.slow.browser_table import FLAGS, LAPTOP, PATIENCE_MS, PHONE, Server, visit
from tools.pictures import DOCS, GUTTER, MOMENTS, save

BARGAIN = 7  # one from which both sides gain


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = Server(Path(folder))
        server.start()
        try:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=FLAGS
            )
            take_all(browser, server)
        finally:
            server.stop(signal.SIGINT)


def take_all(browser, server) -> None:
    def screen(**device):
        page = browser.new_page(base_url=server.address, **device)
        page.set_default_timeout(PATIENCE_MS)
        return page

    def shot(page) -> Image.Image:
        return Image.open(io.BytesIO(page.screenshot())).convert("RGB")

    def show(page, game) -> Image.Image:
        players, moment = MOMENTS[game]
        path = server.seat_at(newest_version(game), players, lambda view: moment(view.to_dict()))
        for _ in range(2):  # a first visit opens at the help
            visit(page, path)
        return shot(page)

    laptop, phone = screen(viewport=LAPTOP), screen(viewport=PHONE, has_touch=True, is_mobile=True)
    save(show(laptop, "bootleggers"), DOCS / "playing.png")
    pitch = PHONE["width"] + GUTTER
    phones = Image.new("RGB", (len(MOMENTS) * pitch - GUTTER, PHONE["height"]), NIGHT)
    for place, game in enumerate(MOMENTS):
        phones.paste(show(phone, game), (place * pitch, 0))
    save(phones, DOCS / "playing-phone.png")

    visit(laptop, server.seat_at(newest_version("bootleggers"), 4, lambda view: False) + "/replay")
    laptop.get_by_role("tab", name="Bargains").click()
    bargain = laptop.locator("#bargains li").nth(BARGAIN)
    bargain.locator("button").click()
    laptop.wait_for_selector("#on-table dl")
    bargain.evaluate("it => it.scrollIntoView()")
    bargain.locator("+ li .worth b").first.wait_for()
    save(shot(laptop), DOCS / "replay.png")


if __name__ == "__main__":
    main()
