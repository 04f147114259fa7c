"""Drives headless Chromium with the input events of a real mouse, keyboard and touch screen.

Derive a test case from BrowserTest, and use self.page. A place is a CSS selector, for the middle of that element, or
(x, y) in the window. LIMN names the program under test; if LIMN_SCREENSHOTS names a folder, each test leaves a
picture of its last state there.
"""
import base64
import io
import os
import shutil
import sys
import tempfile
import time
import unittest
from pathlib import Path

from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

SOURCE = Path(__file__).resolve().parents[2]
LIMN = os.environ.get("LIMN", str(SOURCE / "build/bin/limn"))
DESKTOP, PHONE = (1280, 720), (360, 640)
MODIFIER_BITS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}


def installed(program):
    if path := shutil.which(program):
        return path
    print(f"Skipped: {program} is not on the PATH")
    sys.exit(77)


def selenium_key(name):
    """A character is itself; Shift, ArrowLeft and PageDown are Selenium's SHIFT, ARROW_LEFT and PAGE_DOWN."""
    return name if len(name) == 1 else getattr(Keys, "".join("_" * c.isupper() + c.upper() for c in name)[1:])


class Page:
    """One browser window. `driver` is Selenium's, for whatever is not here."""

    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = installed("chromium")
        for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                     "disable-component-update", "disable-sync", "disable-dev-shm-usage", "force-color-profile=srgb"):
            options.add_argument(f"--{flag}")
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        self.driver = webdriver.Chrome(service=Service(installed("chromedriver")), options=options)
        self._send("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        self.driver.quit()

    def open(self, address, size=DESKTOP):
        """Loads a URL or a Path afresh. At PHONE size the screen is a touch screen."""
        self.leave()
        self._send("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1], deviceScaleFactor=1,
                   mobile=size == PHONE)
        self._send("Emulation.setTouchEmulationEnabled", enabled=size == PHONE, maxTouchPoints=2)
        self.driver.get(address.as_uri() if isinstance(address, Path) else address)

    def leave(self):
        self.driver.get("about:blank")

    def reload(self):
        self.driver.refresh()

    # What the user sees.

    def value(self, expression, *arguments):
        """Of a JavaScript expression, which may use `arguments`. A promise is waited for."""
        return self.driver.execute_script(f"return {expression}", *arguments)

    def wait_for(self, condition, seconds=120):
        """Until a JavaScript expression or a function is true. Returns its value."""
        deadline = time.monotonic() + seconds
        while not (result := condition() if callable(condition) else self.value(condition)):
            assert time.monotonic() < deadline, f"timed out waiting for {condition}; errors: {self.errors()}"
            time.sleep(0.02)
        return result

    def text(self, selector):
        """Empty if it is not displayed."""
        return self.driver.find_element(By.CSS_SELECTOR, selector).text

    def texts(self, selector):
        return self.value("[...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)

    def box(self, selector):
        """Its left, top, right, bottom, width and height in the window."""
        return self.value("document.querySelector(arguments[0]).getBoundingClientRect().toJSON()", selector)

    def has_focus(self, selector):
        return self.value("document.activeElement.matches(arguments[0])", selector)

    def screenshot(self):
        """The window as a Pillow image."""
        return Image.open(io.BytesIO(base64.b64decode(self._send("Page.captureScreenshot")["data"]))).convert("RGB")

    def color(self, place):
        """What the screen shows there, as (r, g, b)."""
        return self.screenshot().getpixel(tuple(int(v) for v in self._point(place)))

    def errors(self):
        """Uncaught exceptions and failed loads since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    # What the user does. `holding` is a modifier key, such as "Shift".

    def hover(self, place):
        self._mouse("mouseMoved", self._point(place))
        self._settle()

    def click(self, place, holding=None):
        self.drag(place, place, holding, steps=0)

    def drag(self, start, end, holding=None, steps=4):
        start, end = self._point(start), self._point(end)
        held = {"button": "left", "modifiers": MODIFIER_BITS.get(holding, 0)}
        self._mouse("mouseMoved", start)
        self._mouse("mousePressed", start, buttons=1, clickCount=1, **held)
        for point in self._path(start, end, steps):
            self._mouse("mouseMoved", point, buttons=1, **held)
        self._mouse("mouseReleased", end, clickCount=1, **held)
        self._settle()

    def scroll(self, place, pixels):
        """Turns the wheel; a negative amount is away from the user."""
        self._mouse("mouseWheel", self._point(place), deltaX=0, deltaY=pixels)
        self._settle()

    def press(self, *keys, holding=None):
        """Each key in turn: a character, or a name such as "Tab", "Enter" or "ArrowLeft"."""
        actions = ActionChains(self.driver, duration=0)
        if holding:
            actions.key_down(selenium_key(holding))
        actions.send_keys(*map(selenium_key, keys))
        if holding:
            actions.key_up(selenium_key(holding))
        actions.perform()
        self._settle()

    def hold(self, key):
        ActionChains(self.driver).key_down(selenium_key(key)).perform()

    def let_go(self, key):
        ActionChains(self.driver).key_up(selenium_key(key)).perform()

    def tap(self, place):
        self.touch((place, place), steps=0)

    def touch(self, *fingers, steps=4):
        """Each finger is (start, end): one swipes, and two pinch."""
        paths = [[self._point(start)] + self._path(self._point(start), self._point(end), steps)
                 for start, end in fingers]
        for i, points in enumerate(zip(*paths)):
            self._send("Input.dispatchTouchEvent", type="touchMove" if i else "touchStart",
                       touchPoints=[{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(points)])
        self._send("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self._settle()

    def _send(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def _mouse(self, kind, point, **more):
        self._send("Input.dispatchMouseEvent", type=kind, x=point[0], y=point[1], **more)

    def _settle(self):
        self.value("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def _point(self, place):
        if not isinstance(place, str):
            return place
        self.value("document.querySelector(arguments[0]).scrollIntoView({block: 'nearest'})", place)
        box = self.box(place)
        assert box["width"] > 0, f"{place} is not displayed"
        return box["left"] + box["width"] / 2, box["top"] + box["height"] / 2

    @staticmethod
    def _path(start, end, steps):
        return [tuple(a + (b - a) * (i + 1) / steps for a, b in zip(start, end)) for i in range(steps)]


class BrowserTest(unittest.TestCase):
    """Its tests share one browser, `page`, and one temporary folder, `work`. An error on the page fails a test."""

    browser = Page

    @classmethod
    def setUpClass(cls):
        cls.work = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.page = cls.browser()
        cls.addClassCleanup(cls.page.close)

    def tearDown(self):
        if folder := os.environ.get("LIMN_SCREENSHOTS"):
            self.page.screenshot().save(Path(folder) / f"{self._testMethodName}.png")
        self.assertEqual(self.page.errors(), [])

    def assertNear(self, got, expected, within=1):
        """For points and colours."""
        self.assertTrue(all(abs(a - b) <= within for a, b in zip(got, expected, strict=True)), f"{got} != {expected}")
