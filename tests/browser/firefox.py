"""Drives headless Firefox through Marionette, its own WebDriver protocol, as Debian has no geckodriver."""
import base64
import io
import json
import os
import socket
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

from browser import DESKTOP, Page, installed, selenium_key

# With Marionette on, Firefox turns off its updates and reports by itself. What is left gets no address to go to.
PREFERENCES = {
    "marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False, "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,", "dom.push.connection.enabled": False,
    "gfx.color_management.mode": 0, "fission.autostart": False, "dom.ipc.processCount": 1,
    "dom.ipc.processPrelaunch.enabled": False}
LISTEN = """window.failures = [];
addEventListener("error", event => failures.push(event.message));
addEventListener("unhandledrejection", event => failures.push(String(event.reason)));"""


class FirefoxPage(Page):
    """A Page with a mouse and a keyboard, at DESKTOP size."""

    def __init__(self):
        program = installed("firefox-esr")
        self._profile = tempfile.TemporaryDirectory()
        folder = Path(self._profile.name)
        (folder / "user.js").write_text("".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
                                                for name, value in PREFERENCES.items()))
        self._process = subprocess.Popen(
            [program, "--headless", "--marionette", "--no-remote", "--profile", folder],
            env={**os.environ, "HOME": str(folder)}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            port = folder / "MarionetteActivePort"
            self.wait_for(lambda: port.exists() and port.read_text(), seconds=180)
            self._socket = socket.create_connection(("127.0.0.1", int(port.read_text())))
            self._stream = self._socket.makefile("rb")
            self._receive()
            self._send("NewSession", unhandledPromptBehavior="accept")
            self._send("SetWindowRect", width=DESKTOP[0], height=DESKTOP[1] + 90)
        except BaseException:
            self._end()
            raise

    def close(self):
        self._stream.close()
        self._socket.close()
        self._end()

    def open(self, address, size=DESKTOP):
        self.leave()
        self._send("Navigate", url=address.as_uri() if isinstance(address, Path) else address)
        self._send("ExecuteScript", script=LISTEN, args=[])

    def leave(self):
        self._send("Navigate", url="about:blank")

    def reload(self):
        self._send("Refresh")
        self._send("ExecuteScript", script=LISTEN, args=[])

    def value(self, expression, *arguments):
        """It sees only those of the page's globals that are properties of the window."""
        return self._send("ExecuteScript", script=f"return {expression}", args=arguments)["value"]

    def text(self, selector):
        return self.value("(e => e.checkVisibility() ? e.innerText.trim() : '')(document.querySelector(arguments[0]))",
                          selector)

    def screenshot(self):
        data = self._send("TakeScreenshot", full=False)["value"]
        return Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB")

    def errors(self):
        return self.value("(window.failures || []).splice(0)") if hasattr(self, "_stream") else []

    def hover(self, place):
        self._act("pointer", [self._move(self._point(place))])

    def drag(self, start, end, holding=None, steps=4):
        start, end = self._point(start), self._point(end)
        if holding:
            self.hold(holding)
        self._act("pointer", [self._move(start), {"type": "pointerDown", "button": 0},
                              *map(self._move, self._path(start, end, steps)), {"type": "pointerUp", "button": 0}])
        if holding:
            self.let_go(holding)

    def press(self, *keys, holding=None):
        strokes = [(kind, key) for key in keys for kind in ("keyDown", "keyUp")]
        if holding:
            strokes = [("keyDown", holding), *strokes, ("keyUp", holding)]
        self._act("key", [{"type": kind, "value": selenium_key(key)} for kind, key in strokes])

    def hold(self, key):
        self._act("key", [{"type": "keyDown", "value": selenium_key(key)}])

    def let_go(self, key):
        self._act("key", [{"type": "keyUp", "value": selenium_key(key)}])

    @staticmethod
    def _move(point):
        return {"type": "pointerMove", "x": round(point[0]), "y": round(point[1]), "duration": 0}

    def _act(self, device, actions):
        self._send("PerformActions", actions=[{"type": device, "id": device, "actions": actions}])
        self._settle()

    def _send(self, command, **parameters):
        """Each message is its length, a colon, and JSON."""
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._socket.sendall(b"%d:%s" % (len(message), message))
        _, _, error, result = self._receive()
        assert error is None, f"{command}: {error['message']}"
        return result

    def _receive(self):
        length = b""
        while (digit := self._stream.read(1)).isdigit():
            length += digit
        return json.loads(self._stream.read(int(length)))

    def _end(self):
        self._process.terminate()
        self._process.wait()
        self._profile.cleanup()
