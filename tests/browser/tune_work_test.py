"""The page of `limn tune` loses no work: not to an editor, a restart, or a slip on the timeline."""
import shutil
import unittest

from tune_page import KNIGHT, RECIPE, TunePageTest, at
from tune_server import RENDERS

KEYED = RECIPE.replace("width = 2 ", "width = { 1 = 2, 3 = 6, 9 = 12 } ")


class WorkTest(TunePageTest):
    def type_at_end(self, text):
        self.page.press("End", holding="Control")
        self.press(*text)

    def keys(self):
        return {int(frame): value for frame, value in self.effects()[0]["width"].items()}

    def test_typing_in_text_keeps_an_outside_edit_and_outlasts_a_reload(self):
        page = self.open(recipe=RECIPE)
        self.click("#open-text")
        self.type_at_end("# Mi")
        self.edit_outside("= 2 ", "= 3.25 ")
        self.look_at_disk()
        self.press(*"ne")
        self.edit_outside("Suzanne", "Orb")
        self.save()
        both = RECIPE.replace("= 2 ", "= 3.25 ").replace("Suzanne", "Orb") + "# Mine"
        self.assertEqual(self.recipe.read_text().rstrip(), both)
        self.type_at_end("[half")
        page.reload()
        self.settle()
        self.click("#open-text")
        self.assertRegex(self.field("text"), r"# Mine\n?\[half$")

    def test_only_a_true_conflict_asks_and_the_choice_can_be_undone(self):
        page = self.open(recipe=RECIPE)
        self.enter("effect.0.width", "4")
        self.edit_outside("Suzanne", "Orb")
        page.wait_for(lambda: "Orb" in self.draft())
        self.assertEqual((page.text("#conflict"), self.effects()[0]["width"]), ("", 4))

        self.write_outside(RECIPE.replace("= 2 ", "= 5 ").replace("Suzanne", "Ring"))
        self.press("s", holding="Control")
        self.assertEqual((page.texts("#conflicts b"), page.texts("#conflicts code")), (["ink: width"], ["4", "5"]))
        self.assertIn("= 5 ", self.recipe.read_text())
        self.click("#conflicts .mine")
        self.assertEqual((page.text("#conflict"), self.effects()[0]["width"]), ("", 4))
        self.click("#undo")
        self.click("#conflicts .theirs")
        self.assertEqual(self.draft(), self.recipe.read_text())
        self.click("#undo")
        self.click("#conflicts .mine")
        self.assertEqual([(one.get("width"), one.get("select")) for one in self.save()], [(4, None), (None, "Ring")])

    def test_the_draft_is_back_after_a_restart_and_in_another_tab(self):
        page = self.open(recipe=RECIPE)
        self.enter("effect.0.width", "4")
        page.leave()
        self.edit_outside("Suzanne", "Orb")
        self.restart()
        self.assertEqual((self.field("effect.0.width"), page.text("#state")), ("4", "Unsaved"))
        self.assertEqual(self.effects()[1]["select"], "Orb")

        seen = {"from": self.draft(), "base": self.recipe.read_text()}
        self.server.ask("sync", **seen, text=self.draft() + "# From the other tab.\n")
        self.enter("effect.0.width", "5")
        self.assertEqual((self.effects()[0]["width"], self.draft().splitlines()[-1]), (5, "# From the other tab."))
        self.click("#revert")
        self.restart()
        self.assertEqual((self.draft(), page.text("#state")), (self.recipe.read_text(), "Saved"))

    def test_comments_go_only_with_what_they_are_about(self):
        header, off, end = "# Header.\n", '\n# [[effect]]\n# type = "glow"\n\n', "\n# Ask before changing.\n"
        blur = '[[effect]]\ntype = "blur"\n'
        color = "[\n  1,  # Warm.\n  0.5,\n  0,\n]"
        orb = '  "Orb",  # The ball.\n'
        outline = f'# Hero.\n[[effect]]\ntype = "outline"\nselect = [\n{orb}  "Ring",\n]\ncolor = {color}\n'
        self.open(recipe=header + blur + off + outline + end)
        self.click(at("effect.0:down"))
        self.assertEqual(self.draft(), header + "\n" + outline + off + blur + end)
        self.click(at("effect.1:delete"))
        self.click(at("effect.0.color:key"))
        self.click(".chip .remove")
        outline = outline.replace(orb, "").replace(color, f"{{ 1 = {color} }}")
        self.assertEqual(self.draft(), header + "\n" + outline + off + end[1:])
        self.enter("effect.0.color", "#00f")
        self.assertIn('# Warm.\ncolor = { 1 = "#00f" }', self.draft())

    def test_one_key_at_most_changes_and_space_plays(self):
        page = self.open(recipe=KEYED)
        self.click("#scrub")
        self.press("Delete")
        self.assertEqual(self.draft(), KEYED)
        self.enter("frame", "3")
        self.enter("effect.0.width", "")
        self.assertEqual(self.keys(), {1: 2, 9: 12})
        self.click(at("effect.0.width:key"))
        page.press(" ")
        page.wait_for(lambda: self.field("frame") != "3")
        self.assertEqual((page.text("#play"), self.keys()), ("Pause", {1: 2, 3: 4.5, 9: 12}))
        before = self.keys()
        self.slide("effect.0.width", 0.9)
        changed = [frame for frame, value in self.keys().items() if before.get(frame) != value]
        self.assertEqual((page.text("#play"), changed), ("Play", [int(self.field("frame"))]))

    def test_a_new_key_has_the_value_that_the_keys_give_even_without_a_picture(self):
        self.open(recipe=KEYED)
        (self.folder / "stage.0002.exr").write_bytes(b"broken")
        for frame in ("2", "7"):
            self.enter("frame", frame)
            self.click(at("effect.0.width:key"))
        self.assertEqual(self.keys(), {1: 2, 2: 4, 3: 6, 7: 10, 9: 12})

    def test_keys_are_clicked_dragged_and_deleted_beyond_the_frames_on_disk(self):
        page = self.open(recipe=KEYED)

        def place(frame):
            box = page.box(at(f"effect.0.width:{frame}"))
            return box["left"] + box["width"] / 2, box["top"] + box["height"] / 2
        self.click(place(9))
        self.assertEqual((self.field("frame"), self.field("effect.0.width")), ("9", "12"))
        (first, y), last = place(1), place(9)[0]
        page.drag(place(3), (first + (last - first) * 5 / 8, y))
        self.settle()
        self.assertEqual((self.keys(), self.field("frame")), ({1: 2, 6: 6, 9: 12}, "6"))
        self.press("ArrowLeft", holding="Alt")
        self.assertEqual(self.keys(), {1: 2, 5: 6, 9: 12})
        self.press("Delete", "Delete")
        self.assertEqual((self.keys(), len(self.effects())), ({1: 2, 9: 12}, 2))
        shutil.copy(self.folder / "stage.0001.exr", self.folder / "stage.0017.exr")
        page.wait_for("scrub.max === '17'")
        self.assertNear(place(9), ((first + last) / 2, y), 2)

    def test_it_waits_for_the_first_frame_and_stays_on_one_that_is_rendered_again(self):
        page = self.open("late.####.exr", RECIPE)
        self.assertIn("Waiting", page.text("#frame-problem"))
        self.enter("effect.0.width", "3")
        for frame in (1001, 1002, 1003):
            shutil.copy(RENDERS / "stage.0001.exr", self.folder / "part")
            (self.folder / "part").rename(self.folder / f"late.{frame}.exr")
        page.wait_for(lambda: page.text(".viewer-left") == "Result" and page.value("scrub.max") == "1003")
        self.assertEqual(self.field("frame"), "1001")
        self.enter("frame", "1002")
        (self.folder / "late.1002.exr").unlink()
        page.wait_for(lambda: "Waiting for frame 1002" in page.text("#frame-problem"))
        shutil.copy(KNIGHT, self.folder / "late.1002.exr")
        page.wait_for(lambda: page.text("#frame-problem") == "" and "Suzanne" in page.text(".card:last-child .note"))
        self.assertEqual(self.field("frame"), "1002")


if __name__ == "__main__":
    unittest.main()
