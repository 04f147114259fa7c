"""Times `limn tune` from a slider's move to the new picture on the screen, in headless Chromium."""
from __future__ import annotations

import importlib
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
# The time ends with the browser's next frame.
MOVE = """(async (id, value) => {
  const slider = document.getElementById(id).closest(".control").querySelector("input[type=range]");
  const start = performance.now();
  slider.value = Number(slider.min) + value * (slider.max - slider.min);
  slider.dispatchEvent(new Event("input"));
  while (document.body.getAttribute("aria-busy") === "true") await new Promise(done => setTimeout(done, 1));
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
})(...arguments)"""


def slider_to_picture(limn: Path, frame: Path, effect: int, key: str, moves: int = 20) -> float:
    """The median in milliseconds. `frame` is make_frame's; the look's hero becomes its largest ball."""
    sys.path.append(str(SOURCE / "tests/browser"))
    browser = importlib.import_module("browser")
    recipe = frame.with_name("tuned.toml")
    recipe.write_text((SOURCE / "examples/looks/toon.toml").read_text().replace('"Suzanne"', "1"))
    command: list[str | Path] = [limn, "tune", recipe, frame, "--no-open", "--quiet"]
    # With a state folder of its own, no run takes up the unsaved work of the one before.
    with tempfile.TemporaryDirectory() as state, \
            subprocess.Popen(command, stdout=subprocess.PIPE, env={**os.environ, "XDG_STATE_HOME": state}) as server:
        try:
            assert server.stdout is not None
            page = browser.Page()
            try:
                page.open(server.stdout.readline().decode().strip())
                page.wait_for("document.body.getAttribute('aria-busy') === 'false'")
                page.value("app.recipe.arrange(() => ({current: arguments[0]}))", effect)
                times = [float(page.value(MOVE, f"effect.{effect}.{key}", (i + 1) / (moves + 1))) for i in range(moves)]
                assert page.text(".viewer-left") == "Result", "the look failed"
                return statistics.median(times)
            finally:
                page.close()
        finally:
            server.terminate()
