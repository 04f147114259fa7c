"""The page of `limn compare --html`, used as a reader would."""
import os
import re
import struct
import subprocess
import unittest
from pathlib import Path

from PIL import Image

from browser import DESKTOP, LIMN, PHONE, BrowserTest

WIDTH, HEIGHT, SPOT = 64, 36, (50, 10)
LONG = "a_shot_with_a_name_far_too_long_for_any_list_v0012_beauty"


def save_exr(path, channels, kind="f", size=(WIDTH, HEIGHT)):
    """Each channel is (value, {(x, y): other value}). `kind` is struct's letter: I, e or f."""
    def attribute(name, type_name, value):
        return f"{name}\0{type_name}\0".encode() + struct.pack("<i", len(value)) + value

    names, (width, height) = sorted(channels), size
    listed = b"".join(name.encode() + struct.pack("<xi4xii", "Ief".index(kind), 1, 1) for name in names)
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    header = b"".join([
        struct.pack("<ii", 20000630, 2), attribute("channels", "chlist", listed + b"\0"),
        attribute("compression", "compression", b"\0"), attribute("dataWindow", "box2i", window),
        attribute("displayWindow", "box2i", window), attribute("lineOrder", "lineOrder", b"\0"), b"\0"])
    rows = []
    for y in range(height):
        values = [channels[name][1].get((x, y), channels[name][0]) for name in names for x in range(width)]
        data = struct.pack(f"<{len(values)}{kind}", *values)
        rows.append(struct.pack("<ii", y, len(data)) + data)
    offsets = [len(header) + 8 * height + y * len(rows[0]) for y in range(height)]
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(header + struct.pack(f"<{height}Q", *offsets) + b"".join(rows))


def grey(spots, prefix=""):
    return {prefix + name: (0.25, spots) for name in "RGB"}


class ReportTest(BrowserTest):
    @classmethod
    def setUpClass(cls):
        """A shot of 260 frames. Depth goes wrong from 1011 to 1250, most at 1130 and least at the ends."""
        super().setUpClass()
        for frame in range(1001, 1261):
            error = 4 - abs(frame - 1130) / 32 if 1011 <= frame <= 1250 else 0
            for side, depth in (("new", 5 + error), ("old", 5)):
                save_exr(cls.work / f"{side}/{LONG}.{frame}.exr", {**grey({}), "Z": (10, {SPOT: depth})}, "e")
        cls.shot = cls.report(f"new/{LONG}.####.exr", "old", "--tolerance", "0.01", name="shot.html")

    @classmethod
    def report(cls, *arguments, name="report.html"):
        done = subprocess.run([LIMN, "compare", *arguments, "--html", name], cwd=cls.work, capture_output=True)
        assert done.returncode in (0, 1), done.stderr
        return cls.work / name

    def pair_report(self, actual, reference, *flags, kind="f"):
        save_exr(self.work / "a.exr", actual, kind)
        save_exr(self.work / "b.exr", reference, kind)
        return self.report("a.exr", "b.exr", *flags)

    def open(self, address, size=DESKTOP):
        self.page.open(address, size)
        self.drawn()
        return self.page

    def drawn(self):
        self.page.wait_for("document.querySelector('#stage').ariaBusy === 'false'")

    def press(self, *keys, holding=None):
        self.page.press(*keys, holding=holding)
        self.drawn()

    def at(self, x, y):
        point = self.page.value("viewer.clientPoint(...arguments)", x, y)
        return point["x"], point["y"]

    def frame(self):
        return int(re.search(r"(\d+)\.exr", self.page.texts("#name")[0])[1])

    def values_at(self, x, y):
        self.page.hover(self.at(x, y))
        return [line.split() for line in self.page.text(".viewer-values").splitlines()[-2:]]

    def both_colors(self):
        """Of the spot, in the actual image and in the reference."""
        colors = []
        for key in "23":
            self.press(key)
            colors.append(self.page.color(self.at(*SPOT)))
        return colors

    def run_in_shell(self, command):
        path = f"{Path(LIMN).parent}:{os.environ['PATH']}"
        subprocess.run(["bash", "-c", command], cwd=self.work, env={**os.environ, "PATH": path}, check=True,
                       capture_output=True)

    def test_the_first_screen_rings_the_worst_pixel_and_the_address_names_the_pair(self):
        page = self.open(self.shot)
        self.assertEqual((page.text("#verdict"), self.frame()), ("240 of 260 failed", 1130))
        ring = page.box(".viewer-ring")
        self.assertNear((ring["left"] + ring["width"] / 2, ring["top"] + ring["height"] / 2), self.at(*SPOT))
        around = page.screenshot().crop([round(ring[side]) for side in ("left", "top", "right", "bottom")])
        self.assertLess(around.convert("L").getextrema()[0], 60)  # Its dark edge; the picture is light.
        self.press("ArrowRight")
        self.assertTrue(page.driver.current_url.endswith(f"#{LONG}.1131.exr"))
        self.open(page.driver.current_url)
        self.assertEqual(self.frame(), 1131)

    def test_a_failure_and_a_new_image_say_how_to_accept_them(self):
        names = ["it's <b>$x #.exr", os.fsdecode(b"line\n\xff.exr"), "other.exr"]
        for name in names:
            save_exr(self.work / "-mine" / name, grey({SPOT: 1}, "</script><i>."))
        save_exr(self.work / "golden" / names[1], grey({}, "</script><i>."))
        page = self.open(self.report("./-mine", "golden", "--tolerance", "1/255", "--forgive-edges"))
        self.assertEqual((page.texts("#name"), page.text("#layer")), ([names[0]], "</script><i>"))
        self.assertEqual(page.texts("b, select i"), [])
        for name in names[:2]:
            page.click("#accept button")
            self.assertEqual(page.text("#accept button"), "Copied")
            self.run_in_shell(page.value("getSelection().toString()"))
            self.assertEqual((self.work / "golden" / name).read_bytes(), (self.work / "-mine" / name).read_bytes())
            self.press(".")
        self.assertFalse((self.work / "golden/other.exr").exists())
        everything = page.texts("#accept code")[1]
        self.assertEqual(everything, "limn compare ./-mine golden --tolerance=1/255 --forgive-edges --update")
        self.run_in_shell(everything)
        self.assertTrue((self.work / "golden/other.exr").exists())

    def test_differences_above_one_and_below_zero_show(self):
        page = self.open(self.pair_report(grey({SPOT: 40}), grey({SPOT: 10}), kind="e"))
        self.assertEqual(self.values_at(*SPOT), [["actual"] + ["40"] * 3, ["reference"] + ["10"] * 3])
        self.assertEqual((page.text("#stops"), self.both_colors()), ("\u22126 stops", [(207,) * 3, (110,) * 3]))
        page.click("#exposure")
        self.assertEqual((page.text("#stops"), self.both_colors()), ("0 stops", [(255,) * 3] * 2))
        self.assertEqual(page.color(self.at(5, 20)), (137,) * 3)

        self.open(self.pair_report(grey({SPOT: -0.5}), grey({SPOT: -0.2})))
        self.assertEqual(self.both_colors(), [(64,) * 3, (102,) * 3])
        self.press("n")
        self.assertEqual(self.both_colors(), [(0,) * 3] * 2)

    def test_values_are_exact_in_every_sample_type(self):
        self.open(self.pair_report({"Z": (1e10, {SPOT: 0.5000001})}, {"Z": (float("nan"), {SPOT: 0.5})}))
        self.assertEqual(self.values_at(*SPOT), [["actual", "0.5000001"], ["reference", "0.5"]])
        self.assertEqual(self.values_at(63, 20), [["actual", "10000000000"], ["reference", "NaN"]])
        self.open(self.pair_report({"id": (7, {SPOT: 4294967295})}, {"id": (7, {SPOT: 16777217})}, kind="I"))
        self.assertEqual(self.values_at(*SPOT), [["actual", "4294967295"], ["reference", "16777217"]])
        self.assertNotEqual(*self.both_colors())
        Image.new("RGB", (WIDTH, HEIGHT), (200, 3, 90)).save(self.work / "a.png")
        Image.new("I;16", (WIDTH, HEIGHT), 16384).save(self.work / "b.png")
        self.open(self.report("a.png", "b.png", "--expand-channels"))
        self.assertEqual(self.values_at(*SPOT),
                         [["actual", "200/255", "3/255", "90/255"], ["reference"] + ["0.25"] * 3])
        self.assertEqual(self.both_colors(), [(200, 3, 90), (64, 64, 64)])

    def test_the_legend_matches_the_heat_map(self):
        errors = {(10, 20): 0.5, (20, 20): 2, (30, 20): 4.5, SPOT: 8}
        page = self.open(self.pair_report({"Z": (0, errors)}, {"Z": (0, {})}))
        page.click("#heat")
        self.drawn()
        self.assertEqual(page.texts("#ramp span"), ["0", "0.5", "2", "4.5", "8"])
        for tick, pixel in enumerate(list(errors)[:3], 2):
            label = page.box(f"#ramp span:nth-child({tick})")
            above = label["left"] + label["width"] / 2, label["top"] - 6
            self.assertNear(page.color(above), page.color(self.at(*pixel)), 4)

    def test_stepping_keeps_the_zoom_the_place_and_the_layer(self):
        page = self.open(f"{self.shot.as_uri()}#{LONG}.1011.exr")
        page.scroll(self.at(*SPOT), -120)
        page.drag(self.at(45, 15), self.at(40, 20))

        def seen():
            return page.box("#stage"), self.at(0, 0), self.at(*SPOT), page.value("layer.value")
        before = seen()
        for key, frame in (("ArrowLeft", 1010), ("ArrowRight", 1011)):
            self.press(key)
            self.assertEqual((self.frame(), seen()), (frame, before))
        self.assertEqual(before[-1], "Z")
        self.press("l", ",")
        self.assertEqual(page.value("layer.value"), "RGB")

    def test_the_ends_of_a_long_fault_have_pictures(self):
        page = self.open(self.shot)
        for frame, is_whole in ((1010, True), (1011, True), (1012, False), (1250, True), (1251, True)):
            page.click(f"#row{frame - 1001}")
            self.drawn()
            self.assertEqual((self.frame(), page.color(self.at(5, 20)) == (255,) * 3), (frame, is_whole))
            self.assertEqual("Only the crop" in page.text("#note"), not is_whole)

    def test_a_growing_fault_is_exact_where_it_begins_and_has_a_crop_wherever_it_fails(self):
        for side in ("grown", "kept"):
            (self.work / side).mkdir()
        for frame in range(1, 231):
            image = Image.new("RGB", (WIDTH, HEIGHT))
            image.save(self.work / f"kept/f.{frame:03}.png")
            image.paste((max(frame - 9, 0),) * 3, (*SPOT, SPOT[0] + 2, SPOT[1] + 2))
            image.save(self.work / f"grown/f.{frame:03}.png")
        for arguments in (("grown/f.###.png", "kept"), ("grown", "kept")):
            page = self.open(self.report(*arguments, "--tolerance", "5.5/255"))
            self.assertRegex(" ".join(page.texts("#onsets button")), r"^Differs from \D*0?10\S* Fails from \D*0?15")
            for frame in (10, 15):
                self.press("b")
                self.assertEqual((page.text("#note"), self.values_at(*SPOT)[0][1]), ("", f"{frame - 9}/255"))
            page.click("#row15")
            self.press("w")
            self.assertIn("Only the crop", page.text("#note"))
            self.assertEqual([row[1] for row in self.values_at(*SPOT)], ["7/255", "0/255"])
            self.assertEqual((page.text("#stops"), page.color(self.at(*SPOT))), ("+5 stops", (7 * 32,) * 3))
            self.run_in_shell(page.text("#alone code") + " || test $? = 1")
            self.open(self.work / "pair.html")
            self.assertEqual((page.text("#verdict"), page.text("#note")), ("1 of 1 failed", ""))
            self.assertIn("f.016.png", page.texts("#name")[0])

    def test_a_reduced_pair_is_exact_round_its_worst_pixel(self):
        for frame, level in enumerate((200, 105, 104, 103, 102, 101), 1):
            image = Image.new("RGB", (700, 100), (100,) * 3)
            image.save(self.work / f"calm.{frame}.png")
            image.putpixel((401, 51), (level,) * 3)
            image.save(self.work / f"hot.{frame}.png")
        page = self.open(self.report("hot.#.png", "calm.#.png", "--tolerance", "0.1"))
        self.press(".", ".", ".", "w")
        self.assertIn("Reduced 2", page.text("#note"))
        self.assertEqual([row[1] for row in self.values_at(401, 51)], ["103/255", "100/255"])
        self.assertEqual([page.color(self.at(x, 51))[0] for x in (398, 401)], [100, 103])

    def test_automatic_exposure_fits_each_pair_and_one_set_by_hand_stays(self):
        for side, sun, dim, level in (("lit", 400, 0.004, 200), ("ref", 300, 0.003, 100)):
            save_exr(self.work / side / "a.exr", grey({SPOT: -sun}))
            Image.new("RGB", (WIDTH, HEIGHT), (level,) * 3).save(self.work / side / "b.png")
            save_exr(self.work / side / "c.exr", {name: (0.002, {SPOT: dim}) for name in "RGB"})
        page = self.open(self.report("lit", "ref"))

        def light():
            return page.text("#stops").replace("\u2212", "-"), page.value("signed.checked")
        self.assertEqual(light(), ("-9 stops", True))
        self.press(".")
        self.assertEqual((light(), self.both_colors()), (("0 stops", False), [(200,) * 3, (100,) * 3]))
        self.press(".")
        self.assertEqual(light(), ("+8 stops", False))
        self.assertGreater(page.color(self.at(5, 20))[0], 150)
        self.press("e", ",", ",")
        self.assertEqual(light(), ("+9 stops", True))
        page.click("#auto")
        self.assertEqual(light(), ("-9 stops", True))

    def test_a_lower_exposure_tells_bright_values_apart_in_a_reduced_picture(self):
        bands = {(x, y): (4, 4.4, 200)[x // 96] for x in range(288) for y in range(64)}
        for name in ("sun/a.1.exr", "sun/a.2.exr", "sun/b.1.exr", "sun/b.2.exr"):
            save_exr(self.work / name, grey(bands), "e", (700, 64))
        page = self.open(self.report("sun/a.#.exr", "sun/b.#.exr"))
        self.press(".", "2")
        self.assertIn("Reduced 2", page.text("#note"))
        self.press(*"eee", holding="Shift")
        self.assertNear([page.color(self.at(x, 32))[0] for x in (48, 144, 240)], (188, 196, 255), 2)
        self.press(*"eeeee", holding="Shift")
        self.assertNear(page.color(self.at(240, 32)), (229,) * 3, 2)

    def test_outside_the_smaller_of_two_sizes_there_is_no_value_and_no_picture(self):
        Image.new("RGB", (32, 20), (200,) * 3).save(self.work / "small.png")
        Image.new("RGB", (WIDTH, HEIGHT), (90,) * 3).save(self.work / "wide.png")
        page = self.open(self.report("small.png", "wide.png"))
        self.press("2")
        self.assertIn(page.color(self.at(*SPOT)), [(0x1c,) * 3, (0x22,) * 3])
        self.assertEqual(self.values_at(*SPOT), [["R", "G", "B"], ["reference"] + ["90/255"] * 3])
        self.assertEqual(self.values_at(5, 10)[0], ["actual"] + ["200/255"] * 3)

    def test_on_a_phone_a_tap_on_the_ring_holds_its_pixel_through_any_pinch(self):
        page = self.open(self.shot, PHONE)
        ringed = "50, 10 Z actual 9 reference 5".split()
        x, y = self.at(*SPOT)
        page.tap((x + 9, y - 7))
        self.assertEqual(page.text(".viewer-values").split(), ringed)
        divider = page.box(".viewer-divider")
        x, y = divider["left"] + 6, y + 60
        page.touch(((x, y), (x - 30, y)), ((x + 60, y), (x + 90, y)))
        self.assertEqual((page.text(".viewer-zoom"), page.box(".viewer-divider")), ("1125%", divider))
        self.assertEqual(page.text(".viewer-values").split(), ringed)
        page.tap((60, y))
        self.assertNotEqual(page.text(".viewer-values").split(), ringed)
        page.tap("#worst")
        self.assertEqual(page.text(".viewer-values").split(), ringed)

    def test_a_reduced_picture_takes_an_exposure(self):
        for name in ("large/a.1.exr", "large/a.2.exr", "large/b.1.exr", "large/b.2.exr"):
            save_exr(self.work / name, grey({}), "e", (700, 100))
        page = self.open(self.report("large/a.#.exr", "large/b.#.exr"))
        self.press(".", "e")
        self.assertIn("Reduced 2", page.text("#note"))
        self.assertNear(page.color(self.at(690, 90)), (188,) * 3, 2)

    def test_the_keyboard_does_everything(self):
        page = self.open(self.shot)
        self.assertIn("Pan", page.text("#keys"))
        self.press("Tab", "4")
        self.assertTrue(page.has_focus("#metric") and page.value("heat.ariaPressed") == "true")
        self.press("1", "Tab", "End")
        self.assertTrue(page.has_focus("#list"))
        self.assertEqual(self.frame(), 1260)
        self.assertLess(page.box("#list [aria-selected]")["top"], DESKTOP[1])
        self.press("Tab", "Tab", "Enter")
        self.assertTrue(page.has_focus("#next"))  # Though there is no next.
        self.press("Tab", "Tab", "Tab", holding="Shift")
        self.press("Tab", "Home", "Tab", "Tab", "Tab", "w", "ArrowLeft")
        self.assertTrue(page.has_focus(".viewer-canvas"))
        self.assertEqual((self.frame(), page.text(".viewer-values").split("\n")[0]), (1130, "49, 10"))
        self.press("+", "[", "[")
        stage = page.box("#stage")
        self.assertEqual(page.text(".viewer-zoom"), "3200%")
        self.assertNear([page.box(".viewer-divider")["left"] + 6], [stage["left"] + stage["width"] / 2])

    def test_the_list_has_reasons_and_frame_numbers_and_follows_its_figure(self):
        page = self.open(self.shot)
        self.assertRegex(page.text("#list .why"), r"^Frame 1130: 1 of 2304 pixels")
        self.assertEqual(page.text("#list .name > :last-child"), ".1130.exr")
        self.assertLess(page.box("#list .name > :last-child")["right"], page.box("#list .figure")["left"])
        figures = [float(text) for text in page.texts("#list .figure")]
        self.assertEqual((figures[0], figures), (4, sorted(figures, reverse=True)))
        page.click("#plot circle:nth-of-type(100)")
        self.assertAlmostEqual(self.frame(), 1100, delta=1)

        wide = {(x, 3): 0.5 for x in range(WIDTH)}
        for name, spots in (("x/sharp.exr", {SPOT: 1}), ("x/wide.exr", wide), ("y/sharp.exr", {}), ("y/wide.exr", {})):
            save_exr(self.work / name, grey(spots))
        self.open(self.report("x", "y", "--tolerance", "0.1"))
        self.assertEqual(page.texts("#list .name"), ["sharp.exr", "wide.exr"])
        self.press("Tab")
        for _ in range(4):
            self.press("ArrowDown")
            self.assertEqual(page.texts("#list .name"), ["wide.exr", "sharp.exr"])
            self.assertNotRegex(page.value("plot.innerHTML"), "NaN|Infinity|undefined")

    def test_on_a_phone_the_picture_fills_the_width_and_follows_fingers(self):
        page = self.open(self.shot, PHONE)
        self.assertEqual(page.value("document.documentElement.scrollWidth"), PHONE[0])
        self.assertNear((self.at(-0.5, 0)[0], self.at(WIDTH - 0.5, 0)[0]), (0, PHONE[0]))
        self.assertLess(page.box("#under")["bottom"], PHONE[1])
        x, y = self.at(*SPOT)
        page.touch(((x - 20, y), (x - 40, y)), ((x + 20, y), (x + 40, y)))
        page.touch(((x, y), (x - 60, y + 40)))
        self.assertEqual(page.text(".viewer-zoom"), "1125%")
        page.tap((x - 60, y + 40))
        self.assertEqual(page.text(".viewer-values").split(), "50, 10 Z actual 9 reference 5".split())
        page.tap("#next")
        self.assertEqual(self.frame(), 1131)
        page.tap("#row100")
        self.assertEqual(self.frame(), 1101)
        self.assertGreaterEqual(page.box("#stage")["top"], 0)


if __name__ == "__main__":
    unittest.main()
