"""Each control of the page of `limn tune` does what it shows."""
import subprocess
import unittest

from PIL import Image, ImageChops

from browser import LIMN
from tune_page import FLOOR, HELMET, KNIGHT, MEADOW, SKY, TunePageTest, at, look

SWORD, VISOR, GROUND = (340, 410), (400, 130), (850, 340)  # Clear of the box of values.
AROUND_HELMET, AROUND_SWORD, AROUND_SHIELD = (350, 10, 640, 330), (210, 330, 340, 480), (570, 280, 660, 510)


class ControlsTest(TunePageTest):
    def picture(self):
        size = self.page.value("(({width, height}) => [width, height])(app.stage.report.box)")
        return Image.frombytes("RGBA", size, self.shown()).convert("RGB")

    def count(self, color, box):
        return list(self.picture().crop(box).getdata()).count(color)

    def is_striped(self, pixel):
        x, y = map(round, self.point(pixel))
        row = self.page.screenshot().crop((x - 7, y, x + 7, y + 1))
        darkest, lightest = row.getextrema()[2]
        return lightest - darkest > 30

    def summary(self):
        return self.page.text(".is-current > .head .title span")

    def why(self, name):
        return f".control:has({at(name)}) .why"

    def test_a_red_helmet_and_the_rest_as_it_was(self):
        self.open(KNIGHT, look("any/toon"))
        before = self.picture()
        self.click(self.point(HELMET))
        self.click("#style-pointed")
        self.assertIsNone(ImageChops.difference(before, self.picture()).getbbox())
        self.enter("effect.0.objects.0.color", "#f00")
        thin = self.count((255, 0, 0), AROUND_HELMET)
        self.enter("effect.0.objects.0.width", "5")
        self.assertTrue(500 < thin < self.count((255, 0, 0), AROUND_HELMET) / 1.5)
        changed = ImageChops.difference(before, self.picture())
        changed.paste((0, 0, 0), AROUND_HELMET)
        self.assertIsNone(changed.getbbox())
        self.click(self.point(SWORD))
        self.click("#style-pointed")
        self.assertEqual([style["select"] for style in self.effects()[0]["objects"]], ["Knight_Helmet", "1H_Sword"])
        self.click(at("effect.0.objects.1:title"))
        self.assertFalse(self.is_striped(GROUND))
        self.save()
        self.assertRunsAsShown("out/look.png")

    def test_a_control_that_is_overridden_says_by_what_and_leads_there(self):
        rim = '\n[[effect]]\ntype = "rim"\nselect = "Rig"\nwidth = 4\nspread = 2\n'
        page = self.open(KNIGHT, look("any/toon") + rim)
        for name in ("effect.0.width", "effect.0.color"):
            self.assertRegex(page.text(self.why(name)), r"^Overridden by\s*set 1\s*set 2$")
        self.assertIn("set 1", page.text(self.why("effect.0.sources:default")))
        self.click(self.why("effect.0.width") + " button:last-child")
        self.assertTrue(page.has_focus(at("effect.0.lines.1.width:slider0")))
        self.click(at("effect.0:more"))
        self.enter("effect.0.nib-angle", "10")
        self.assertIn("no pixel", page.text(self.why("effect.0.nib-angle")))
        self.enter("effect.0.light-angle", "10")
        self.assertEqual(page.text(self.why("effect.0.light-angle")), "")
        self.click(at("effect.1:title"))
        self.click(self.why("effect.1.spread") + " button")
        self.assertTrue(page.has_focus(at("effect.1.width:slider0")))

    def test_a_style_changes_only_what_it_sets_and_styles_can_be_ordered(self):
        self.open(KNIGHT, look("any/toon"))
        self.click(self.point(SWORD))
        self.click("#style-pointed")
        self.enter("effect.0.objects.0.color", "#f00")
        red, before = self.count((255, 0, 0), AROUND_SWORD), self.shown()
        self.click(at("effect.0.objects:add"))
        self.choose("layer", "material")
        self.click(self.point(SWORD))
        self.assertTrue(self.shown() == before and "select" in self.effects()[0]["objects"][1])
        self.enter("effect.0.objects.1.width", "6")
        self.assertGreater(self.count((255, 0, 0), AROUND_SWORD), 1.5 * red)
        self.enter("effect.0.objects.1.color", "#00f")
        self.assertEqual(self.count((255, 0, 0), AROUND_SWORD), 0)
        self.click(at("effect.0.objects.1:up"))
        self.assertGreater(self.count((255, 0, 0), AROUND_SWORD), 1.5 * red)
        self.assertGreater(self.count((0, 0, 255), AROUND_SHIELD), 500)
        self.assertEqual(self.field("effect.0.objects.0.color"), "#00f", "it stays open")

    def test_a_new_set_of_lines_changes_nothing_yet(self):
        self.open(KNIGHT, look("any/toon") + '\n[[effect]]\ntype = "ink"\nsources = "silhouette"\n')
        before = self.shown()
        for effect in (0, 1):
            self.click(at(f"effect.{effect}:title"))
            self.click(at(f"effect.{effect}.lines:add"))
        self.assertTrue(self.shown() == before)
        self.assertEqual([len(effect["lines"]) for effect in self.effects()], [3, 1])

    def test_the_selection_shows_and_ctrl_click_takes_away(self):
        page = self.open(KNIGHT, '[[effect]]\ntype = "rim"\nselect = ["Rig", "Knight_Helmet"]\nstrength = 0\n')
        page.hover("#save")
        self.assertEqual([self.is_striped(pixel) for pixel in (VISOR, SWORD, GROUND)], [True, True, False])
        self.press("o")
        self.assertFalse(self.is_striped(VISOR))
        self.click("#overlay")
        self.click(self.point(HELMET), holding="Control")
        self.assertEqual((self.summary(), self.is_striped(VISOR)), ("Rig but not Knight_Helmet", False))
        self.click(self.point(HELMET), holding="Shift")
        self.click(at("effect.0:more"))
        self.click(at("effect.0.invert"))
        self.assertEqual((self.summary(), self.is_striped(GROUND)), ("all but Rig", True))
        self.click(self.point(FLOOR), holding="Control")
        self.assertEqual((self.summary(), self.is_striped(GROUND)), ("all but Rig, Floor", False))

    def test_an_object_and_an_asset_whose_name_an_object_has_are_both_selected(self):
        page = self.open(MEADOW, '[[effect]]\ntype = "outline"\nselect = "Mage_Body"\n')
        self.choose("layer", "asset")
        place = next((x, y) for y in range(20, 360, 20) for x in range(20, 640, 20)
                     if any(thing["shadowed"] and thing["layer"] == "asset"
                            for thing in self.server.ask("values", text="", frame=1, x=x, y=y)["things"]))
        alone = self.shown()
        self.click(self.point(place), holding="Shift")
        body, asset = self.save()[0]["select"]
        self.assertEqual((body, asset[:6], page.text(".card .note")), ("Mage_Body", "asset:", ""))
        self.assertFalse(self.shown() == alone)
        self.assertRunsAsShown("out/look.png")

    def test_a_width_switches_the_kind_of_rim_in_one_step(self):
        page = self.open(recipe=look("toon"))
        self.slide("effect.0.width", 0.3)
        self.assertEqual(("offset" in self.effects()[0], "".join(page.texts(".card .problem"))), (False, ""))
        self.assertIn("offset", page.text("#notice"))
        self.slide("effect.0.facing", 0.3)
        self.assertEqual({"width", "facing"} & set(self.effects()[0]), {"facing"})
        self.click("#undo")
        self.click("#undo")
        self.assertEqual(self.draft(), look("toon"))

    def test_a_fitted_look_follows_a_correction_in_all_its_effects(self):
        self.open(KNIGHT, look("toon"))

        def selected():
            return [effect["select"] for effect in self.effects() if "select" in effect]
        self.click(self.point(FLOOR))
        self.click(self.point(HELMET))
        self.click(self.point(SKY))
        self.assertEqual(selected(), ["Knight_Helmet"] * 2)
        self.click(self.point(FLOOR), holding="Shift")
        self.assertEqual(selected(), [["Knight_Helmet", "Floor"]] * 2)
        self.click("#unlink")
        self.click(self.point(FLOOR))
        self.assertEqual(selected(), ["Floor", ["Knight_Helmet", "Floor"]])

    def test_a_picture_without_passes_gets_true_reasons_before_choosing(self):
        subprocess.run([LIMN, "blur", KNIGHT, "-o", self.work / "flat.png"], check=True)
        page = self.open(self.work / "flat.png")
        self.click("#open-looks")
        self.assertIn("needs an ID, depth or normal pass", page.text('#looks [value="any/toon"] em'))
        self.assertNotIn("--", "".join(page.texts("#looks em")))
        self.press("Escape")
        self.click("#open-add")
        self.assertNotIn("--", "".join(page.texts("#types em")))
        self.assertIn("works with a threshold", page.text("#types [value=glow] em"))
        self.click("#types [value=glow]")
        self.assertIn("give it a threshold or a mask", page.text(".card .note"))
        plain = self.shown()
        self.enter("effect.0.threshold", "0.2")
        self.assertTrue(page.text(".card .note") == "" and self.shown() != plain)

        self.click("#passes summary")
        self.enter("passes.id", str(KNIGHT))
        self.assertIn("object", page.texts("#layer option"))
        self.assertIn("[passes]\nid = ", self.draft())
        said = subprocess.run([LIMN, "inspect", self.work / "flat.png"], capture_output=True, text=True).stdout
        self.assertRegex(said, r"glow\b[^\n]*--threshold")

    def test_a_click_offers_the_whole_figure_and_works_beside_a_wrong_value(self):
        page = self.open(KNIGHT)
        self.press("a")
        self.click("#types [value=rim]")
        self.click(self.point(HELMET))
        self.click("#others [value=asset]")
        self.assertEqual(self.effects(), [{"type": "rim", "width": 6, "select": "Rig"}])
        self.assertIn("Stripes", page.text("#stripes"))
        self.assertEqual(page.value("document.getElementById('effect.0.facing').placeholder"), "auto")
        self.enter("effect.0.color", "brown")
        self.choose("layer", "object")
        self.click(self.point(SWORD), holding="Control")
        self.enter("effect.0.color", "'#3c1e0a'")
        self.assertEqual([self.save()[0][key] for key in ("exclude", "color")], ["1H_Sword", "#3c1e0a"])

    def test_arrows_go_along_lists_and_the_focus_follows_the_action(self):
        page = self.open(KNIGHT, look("any/toon"))
        self.press("a")
        second = page.texts("#types b")[1]
        self.press("ArrowDown", "Enter")
        self.assertTrue(self.effects()[1]["type"] == second and page.has_focus(at("effect.1:title")))
        self.press("/")
        self.press(*"knight_", "ArrowDown", "ArrowDown")
        name = page.texts(".found b")[1]
        self.press("Enter")
        self.assertTrue(self.effects()[1]["select"] == name and page.has_focus(at("effect.1.select")))
        self.click(at("effect.1:delete"))
        self.assertTrue(page.has_focus(at("effect.0:title")))
        self.click(at("effect.0.lines.0:title"))
        self.press("ArrowDown", "Delete")
        self.assertTrue(len(self.effects()[0]["lines"]) == 1 and page.has_focus(at("effect.0.lines.0:title")))
        self.press("z", "z", "z", "z", holding="Control")
        self.assertEqual(self.draft(), look("any/toon"))


if __name__ == "__main__":
    unittest.main()
