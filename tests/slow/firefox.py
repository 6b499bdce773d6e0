"""Stock Firefox, driven over WebDriver BiDi. Playwright can drive only its own build."""

import itertools
import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

PATIENCE = 60
OFFLINE = """
user_pref("services.settings.server", "data:,#remote-settings-dummy/v1");
user_pref("app.normandy.enabled", false);
user_pref("browser.newtabpage.enabled", false);
"""


@contextmanager
def firefox(profile):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "this test needs `firefox-esr` or `firefox` on PATH"
    flags = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    (profile / "user.js").write_text(OFFLINE)
    settings = os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}  # or it keeps its own server
    command = [program, *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=settings) as process:
        try:
            found = (re.search(r"ws://127\.0\.0\.1:\d+", line) for line in process.stderr)
            address = next(filter(None, found))[0]
            with connect(f"{address}/session", proxy=None, open_timeout=PATIENCE) as socket:
                yield Tab(socket)
        finally:
            process.terminate()


class Tab:
    def __init__(self, socket):
        self._socket, self._ids, self.faults = socket, itertools.count(), []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._id = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        asked = next(self._ids)
        self._socket.send(json.dumps({"id": asked, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(PATIENCE))).get("id") != asked:
            if reply["params"]["level"] == "error":
                self.faults.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def resize(self, size):
        self._send("browsingContext.setViewport", context=self._id, viewport=size)

    def visit(self, url):
        self._send("browsingContext.navigate", context=self._id, url=url, wait="complete")

    def evaluate(self, code):
        code, target = f"JSON.stringify({code})", {"context": self._id}
        found = self._send("script.evaluate", expression=code, target=target, awaitPromise=False)
        assert found["type"] == "success", found
        return json.loads(found["result"]["value"])

    def wait_for(self, selector):
        """Returns where it is."""
        code = f"document.querySelector({selector!r})?.getBoundingClientRect() ?? null"
        deadline = time.monotonic() + PATIENCE
        while not (box := self.evaluate(code)):
            assert time.monotonic() < deadline, (selector, self.faults)
            time.sleep(0.2)
        return box

    def click(self, selector):
        box = self.wait_for(selector)
        spot = {"x": round(box["x"] + box["width"] / 2), "y": round(box["y"] + box["height"] / 2)}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        source = {"type": "pointer", "id": "mouse"}
        self._perform(source, [{"type": "pointerMove", **spot}, *presses])

    def type(self, text):
        keys = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self._perform({"type": "key", "id": "keys"}, keys)

    def _perform(self, source, actions):
        self._send(
            "input.performActions", context=self._id, actions=[source | {"actions": actions}]
        )
