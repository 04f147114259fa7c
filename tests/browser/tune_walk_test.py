"""A seeded random walk of actions on the page of `limn tune`, edits in an editor, reloads and restarts.

Every value and comment that is written is one of a kind, so that a ledger can say what must be there at the end.
LIMN_WALKS and LIMN_WALK_STEPS make it longer.
"""
import os
import random
import re
import tomllib
import unittest

from tune_page import TunePageTest, at
from tune_server import RENDERS

START = """# The header.
version = 1

# About a.
[[effect]]
type = "ink"
name = "a"
width = 2  # Approved.

# ---- Light ----

[[effect]]
type = "outline"
name = "b"
select = "Orb"
"""
KEYS = ("width", "mix")


class Walk:
    def __init__(self, test, seed):
        self.test, self.page, self.random = test, test.page, random.Random(seed)
        self.count = 0
        self.values = {("a", "width"): 2}  # By effect and key, what the page is to show.
        self.on_disk = dict(self.values)
        self.comments = {"# The header.", "# ---- Light ----", "# Approved."}
        self.names = {"a", "b"}

    def fresh(self):
        self.count += 1
        return round(0.1 + self.count / 1000, 3)

    def choose_effect(self):
        place = self.random.randrange(len(self.test.effects()))
        self.test.click(at(f"effect.{place}:title"))
        return place, self.test.effects()[place]["name"]

    def undoable(self, gesture):
        """One Undo returns to the text before it, and Redo to that after."""
        before = self.test.draft()
        gesture()
        after = self.test.draft()
        if after != before and self.random.random() < 0.5:
            for button, text in (("#undo", before), ("#redo", after)):
                self.test.click(button)
                self.test.assertEqual(self.test.draft(), text)

    # On the page.

    def type_a_value(self):
        (place, name), key, value = self.choose_effect(), self.random.choice(KEYS), self.fresh()
        self.undoable(lambda: self.test.enter(f"effect.{place}.{key}", str(value)))
        self.values[name, key] = value

    def drag_a_slider(self):
        place, name = self.choose_effect()
        self.undoable(lambda: self.test.slide(f"effect.{place}.width", self.random.uniform(0.1, 0.4)))
        self.values[name, "width"] = self.test.effects()[place]["width"]

    def move_an_effect(self):
        place = self.random.randrange(1, len(self.test.effects()))
        self.undoable(lambda: self.test.click(at(f"effect.{place}:up")))

    def add_and_remove_an_effect(self):
        self.test.click("#open-add")
        self.undoable(lambda: self.test.click("#types [value=blur]"))
        self.undoable(lambda: self.test.click(at(f"effect.{len(self.names)}:delete")))

    def type_a_comment(self):
        comment = f"# p{self.fresh()}"
        self.test.click("#open-text")

        def gesture():
            self.page.press(self.random.choice(["Home", "End"]), holding="Control")
            self.test.press(*comment, "Enter", "Escape")
        self.undoable(gesture)
        self.comments.add(comment)

    def save(self):
        self.test.save()
        self.test.assertEqual(self.test.recipe.read_text(), self.test.draft())
        self.test.assertRunsAsShown("out/look.png")
        self.on_disk = dict(self.values)

    def reload(self):
        self.page.reload()
        self.test.settle()

    def restart(self):
        self.test.restart()

    # In an editor, on the file as it was saved.

    def edit_a_value(self):
        name, key, value = self.random.choice(sorted(self.names)), self.random.choice(KEYS), self.fresh()
        text = self.test.recipe.read_text()
        start = text.index(f'name = "{name}"')
        section = text[start:].split("[[effect]]")[0]
        changed, found = re.subn(rf"(?m)^{key} = [\d.]+", f"{key} = {value}", section)
        self.write(text[:start] + text[start:].replace(section, changed if found else section.replace(
            "\n", f"\n{key} = {value}\n", 1), 1))
        is_conflict = self.values.get((name, key)) != self.on_disk.get((name, key))
        self.test.assertEqual(self.page.texts("#conflicts b"), [f"{name}: {key}"] * is_conflict)
        side = self.random.choice(["mine", "theirs"]) if is_conflict else "theirs"
        if is_conflict:
            self.test.click(f"#conflicts .{side}")
        self.on_disk[name, key] = value
        if side == "theirs":
            self.values[name, key] = value

    def edit_a_comment(self):
        comment, lines = f"# e{self.fresh()}", self.test.recipe.read_text().splitlines(keepends=True)
        lines.insert(self.random.randrange(len(lines)), comment + "\n")
        self.write("".join(lines))
        self.comments.add(comment)

    def edit_in_an_effect(self):
        name = f"e{self.fresh()}"
        self.write(self.test.recipe.read_text() + f'\n[[effect]]\ntype = "outline"\nname = "{name}"\nselect = "Ring"\n')
        self.names.add(name)

    def write(self, text):
        is_stopped = self.random.random() < 0.2
        if is_stopped:
            self.page.leave()
        self.test.write_outside(text)
        self.test.restart() if is_stopped else self.test.look_at_disk()

    def check(self):
        text = self.test.draft()
        effects = tomllib.loads(text)["effect"]
        self.test.assertCountEqual([effect["name"] for effect in effects], self.names, text)
        values = {(effect["name"], key): effect[key] for effect in effects for key in KEYS if key in effect}
        self.test.assertEqual(values, self.values, text)
        for comment in self.comments:
            self.test.assertEqual(text.count(comment + "\n"), 1, f"{comment} in\n{text}")

    def run(self, steps):
        actions = [self.type_a_value, self.edit_a_value] * 3 + [
            self.drag_a_slider, self.move_an_effect, self.add_and_remove_an_effect, self.type_a_comment, self.save,
            self.reload, self.restart, self.edit_a_comment, self.edit_in_an_effect]
        for action in [*self.random.sample(actions * (steps // len(actions) + 1), steps), self.save]:
            action()
            self.check()


class WalkTest(TunePageTest):
    def test_what_is_saved_is_what_was_shown_nothing_is_lost_and_undo_goes_back(self):
        self.open(RENDERS / "stage.0001.exr", START)
        for seed in range(int(os.environ.get("LIMN_WALKS", 2))):
            with self.subTest(seed=seed):
                self.write_outside(START)
                self.restart()
                Walk(self, seed).run(int(os.environ.get("LIMN_WALK_STEPS", 15)))


if __name__ == "__main__":
    unittest.main()
