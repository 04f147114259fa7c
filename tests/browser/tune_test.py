"""The page of `limn tune`, by mouse and keyboard: what the user sees, and what lands on disk."""
import shutil
import unittest

from browser import SOURCE
from tune_page import FLOOR, HELMET, KNIGHT, RECIPE, SKY, TunePageTest, at
from tune_server import Server


class TuneTest(TunePageTest):
    def test_a_new_look_by_mouse_runs_as_it_was_shown(self):
        page = self.open(KNIGHT)
        plate = page.color(self.point(HELMET))
        self.press("o")
        self.click("#open-add")
        self.click("#types [value=glow]")
        self.assertIn("Nothing is selected", page.text(".card .note"))
        self.click(self.point(HELMET))
        self.click(self.point(FLOOR), holding="Shift")
        self.assertEqual(page.texts(".chip span"), ["Knight_Helmet", "Floor"])
        self.click(self.point(FLOOR), holding="Control")
        slider = page.box(at("effect.0.strength:slider0"))
        page.drag(at("effect.0.strength:slider0"), (slider["right"] - 20, slider["top"] + 8))
        self.settle()
        strength = float(self.field("effect.0.strength"))
        self.assertGreater(sum(page.color(self.point(HELMET))), sum(plate) + 30)
        page.hold("x")
        page.wait_for(lambda: page.color(self.point(HELMET)) == plate)
        page.let_go("x")
        self.click("#undo")
        self.assertEqual(self.field("effect.0.strength"), "", "a whole drag is one step")
        self.click("#redo")

        self.click("#open-add")
        self.click("#types [value=ink]")
        page.click(at("effect.1.select"))
        page.press(*"helm")
        self.click(".found .style")
        self.enter("effect.1.objects.0.color", "#f00")
        self.click(at("effect.1:up"))
        self.assertEqual(self.save(), [
            {"type": "ink", "objects": [{"select": "Knight_Helmet", "restyle": True, "color": "#f00"}]},
            {"type": "glow", "select": ["Knight_Helmet"], "strength": strength}])
        self.assertRunsAsShown("out/look.png")

        page.hover(self.point(HELMET))
        page.wait_for(lambda: "Rig" in page.text(".viewer-values"))
        self.assertRegex(page.text(".viewer-values"), r"(?s)result .*plate .*depth .*object +Knight_Helmet")
        page.value("document.getElementById('layer').focus()")
        page.press(*"asset", "Escape", "ArrowDown")
        self.settle()
        self.click(self.point(HELMET))
        self.assertEqual(page.texts(".chip span"), ["Rig"])
        self.press("p", "p", "p")
        self.assertEqual((page.text(".viewer-left"), page.color(self.point(SKY))), ("depth", (0, 0, 0)))

    def test_keys_mute_and_solo_by_keyboard_keep_the_comments(self):
        page = self.open(recipe=RECIPE)
        whole = self.shown()
        self.press("m")
        without_ink = self.shown()
        self.assertNotEqual(without_ink, whole)
        self.press("m", "ArrowDown")
        self.press("s")
        self.assertEqual((self.shown() == without_ink, page.text(".viewer-left")), (True, "Result, without 1 of 2"))
        self.press("ArrowUp")
        self.press("/")
        page.wait_for(lambda: page.has_focus(at("effect.0.width:slider0")) or page.press("Tab"))
        self.press("k", ".", ".")
        self.press("End")
        widest = float(self.field("effect.0.width"))
        self.press(",")
        self.assertEqual((self.field("frame"), float(self.field("effect.0.width"))), ("2", (2 + widest) / 2))
        self.assertEqual(len(page.texts("#marks .mark")), 2)
        self.save()
        self.assertEqual(self.recipe.read_text(), RECIPE.replace("= 2 ", f"= {{ 1 = 2, 3 = {widest:g} }} "))
        self.assertRunsAsShown("out/look.0002.png")

        self.page.press(" ")
        page.wait_for(lambda: self.field("frame") == "1")
        self.press(" ")
        self.assertEqual(page.text("#play"), "Play")
        self.press("l")
        self.click("#looks [value=toon]")
        self.assertIn("rim", [effect["type"] for effect in self.save()])
        self.assertIn('compression = "zip:3"', self.recipe.read_text())

    def test_one_click_fits_a_look_to_another_shot(self):
        page = self.open(KNIGHT, RECIPE.replace('"ink"', '"glow"\nselect = "Suzanne"').replace("width", "radius"))
        self.save()
        self.assertIn("limn run will refuse", page.text("#refusal"))
        self.click(self.point(HELMET))
        self.assertEqual([effect["select"] for effect in self.save()], ["Knight_Helmet"] * 2)
        self.assertEqual(page.text("#refusal"), "")

    def test_wide_pixels_are_shown_wide_and_can_still_be_clicked(self):
        self.open(KNIGHT, '[passes]\npixel-aspect = 2\n[[effect]]\ntype = "outline"\n')
        (left, top), (right, bottom) = self.point((0, 0)), self.point((100, 100))
        self.assertAlmostEqual((right - left) / (bottom - top), 2)
        self.click(self.point(HELMET))
        self.assertEqual(self.save()[0]["select"], "Knight_Helmet")

    def test_a_bad_value_or_frame_leaves_the_last_good_picture(self):
        page = self.open(recipe=RECIPE)
        good = self.shown()
        self.enter("effect.0.width", "wide")
        self.assertIn("'wide' is not a number", "".join(page.texts(".control .problem")))
        self.press("s", holding="Control")
        self.assertIn("Not saved", page.text("#refusal"))
        self.assertEqual((self.shown() == good, self.recipe.read_text()), (True, RECIPE))
        self.press("z", holding="Control")
        self.assertEqual((self.field("effect.0.width"), page.text("#state")), ("2", "Saved"))

        first = self.folder / "stage.0001.exr"
        first.write_bytes(first.read_bytes()[:50000])
        page.wait_for(lambda: "stage.0001.exr" in page.text("#frame-problem"))
        self.assertEqual((self.shown() == good, page.text(".viewer-left")), (True, "Last good picture"))
        shutil.copy(self.folder / "stage.0003.exr", first)
        shutil.copy(first, self.folder / "stage.0004.exr")
        page.wait_for(lambda: page.text("#frame-problem") == "" and page.value("app.timeline.frames.length") == 4)
        self.settle()
        self.assertRunsAsShown("out/look.0003.png")

    def test_every_flag_has_a_control_and_names_stay_text(self):
        name = "<img src=x>"
        effects = Server(self, self.work, "none.toml", KNIGHT).ask("start")["effects"]
        kinds = [effect["type"] for effect in effects]
        page = self.open(KNIGHT, "".join(f'[[effect]]\ntype = "{kind}"\nname = "{name}"\nselect = "{name}"\n'
                                         for kind in kinds))
        self.assertEqual(page.texts(".card > .head b"), [name] * len(kinds))
        self.press("s")  # Some of the others lack a file.
        self.assertIn(f"Nothing here is named {name}", page.text(".card .note"))
        self.assertEqual(page.texts("img"), [])
        for effect in effects:
            self.assertCountEqual(page.texts(".card .control > label"), [param["name"] for param in effect["params"]])
            self.assertTrue(page.value("panel.scrollWidth <= panel.clientWidth"), effect["type"])
            self.press("ArrowDown")

    def test_a_shaders_uniforms_have_controls_that_change_the_picture(self):
        folder = SOURCE / "examples/shader"
        page = self.open(recipe=f'[[effect]]\ntype = "shader"\nfile = "{folder}/Halftone.shader"\n')
        before = self.shown()
        uniform = page.value("""document.querySelector('.body > .control-number [type=text][id*=uniforms]').id""")
        self.slide(uniform, 0.8)
        self.assertTrue(self.shown() != before and len(self.save()[0]["uniforms"]) == 1)
        self.assertRunsAsShown("out/look.0001.png")


if __name__ == "__main__":
    unittest.main()
