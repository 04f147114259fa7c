"""What the tests of the page of `limn tune` share."""
import base64
import io
import shutil
import tomllib

from browser import SOURCE, BrowserTest
from tune_server import RENDERS, Server, pixels_of

KNIGHT, MEADOW = RENDERS / "knight.exr", RENDERS / "meadow.exr"
HELMET, SKY, FLOOR = (470, 110), (60, 40), (60, 500)
RECIPE = """# For the trailer.
[[effect]]
type = "ink"
width = 2  # Approved.

# The hero.
[[effect]]
type = "outline"
select = "Suzanne"

[output]
compression = "zip:3"
"""


def look(name):
    return (SOURCE / f"examples/looks/{name}.toml").read_text()


def at(name):
    """The element of a key, such as effect.0.width."""
    return f'[id="{name}"]'


class TunePageTest(BrowserTest):
    def open(self, source=None, recipe=None):
        """Without a source, on a copy of the example shot."""
        self.folder = self.work / self._testMethodName
        self.folder.mkdir()
        self.recipe = self.folder / "look.toml"
        if recipe is not None:
            self.recipe.write_text(recipe)
        for frame in [] if source else RENDERS.glob("stage.0*.exr"):
            shutil.copy(frame, self.folder)
        self.source = source or "stage.####.exr"
        return self.start()

    def start(self):
        self.server = Server(self, self.folder, "look.toml", self.source)
        self.addCleanup(self.page.leave)
        self.page.open(self.server.address)
        self.settle()
        return self.page

    def restart(self):
        self.page.leave()
        self.server.stop()
        self.page.errors()
        self.start()

    def draft(self):
        return self.page.value("app.recipe.state.text")

    def effects(self):
        return tomllib.loads(self.draft())["effect"]

    def edit_outside(self, old, new):
        """As an editor saves, whole. The page has not heard of it yet."""
        text = self.recipe.read_text()
        self.assertIn(old, text)
        self.write_outside(text.replace(old, new, 1))

    def write_outside(self, text):
        (self.folder / "swap").write_text(text)
        (self.folder / "swap").replace(self.recipe)

    def look_at_disk(self):
        """As the page does when its window is entered, and else about once a second."""
        self.page.value("dispatchEvent(new Event('focus'))")
        self.settle()

    def slide(self, name, share):
        """Drags its slider from the middle to that share of its length."""
        slider = at(f"{name}:slider0")
        self.page.hover(slider)
        box = self.page.box(slider)
        self.page.drag(slider, (box["left"] + share * box["width"], box["top"] + box["height"] / 2))
        self.settle()

    def choose(self, menu, value):
        self.page.value("(m => { m.value = arguments[1]; m.dispatchEvent(new Event('change')); })"
                        "(document.getElementById(arguments[0]))", menu, value)
        self.settle()

    def settle(self):
        self.page.wait_for("document.body.getAttribute('aria-busy') === 'false'")

    def click(self, place, holding=None):
        self.page.click(place, holding)
        self.settle()

    def press(self, *keys, holding=None):
        self.page.press(*keys, holding=holding)
        self.settle()

    def enter(self, name, text):
        self.page.click(at(name))
        self.page.press("a", holding="Control")
        self.press(*text or ["Backspace"], "Enter")

    def point(self, pixel):
        point = self.page.value("app.stage.viewer.clientPoint(...arguments)", *pixel)
        return point["x"], point["y"]

    def field(self, name):
        return self.page.value("document.getElementById(arguments[0]).value", name)

    def shown(self):
        address = self.page.value("app.stage.pictures.result.image.toDataURL()")
        return pixels_of(io.BytesIO(base64.b64decode(address.partition(",")[2])))

    def save(self):
        self.press("s", holding="Control")
        self.assertEqual(self.page.text("#state"), "Saved")
        return tomllib.loads(self.recipe.read_text())["effect"]

    def assertRunsAsShown(self, output):
        self.server.run_in_shell(self.page.text("#run"))
        self.assertTrue(self.shown() == pixels_of(self.folder / output))
