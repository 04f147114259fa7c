"""Times `limn tune` from its start, and from a slider's move, to the picture on the screen, in headless Chromium."""
from __future__ import annotations

import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
# The time ends with the browser's next frame.
MOVE = """(async (id, value) => {
  const slider = document.getElementById(id).closest(".control").querySelector("[type=color], [type=range]");
  const start = performance.now(), red = Math.round(16 + 200 * value).toString(16);
  slider.value = slider.type === "color" ? `#${red}1026` : Number(slider.min) + value * (slider.max - slider.min);
  slider.dispatchEvent(new Event("input"));
  while (document.body.getAttribute("aria-busy") === "true") await new Promise(done => setTimeout(done, 1));
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
})(...arguments)"""
OPEN_ENTRY = """document.getElementById(arguments[0]) ||
  document.getElementById(arguments[0].replace(/[.][^.]*$/, ":title")).click()"""


def latencies(limn: Path, look: str, frame: Path, controls: Sequence[str], moves: int = 20) -> list[float]:
    """In milliseconds: the first picture, and the median move of each control, named as in `0.lines.1.width`."""
    sys.path.append(str(SOURCE / "tests/browser"))
    page = importlib.import_module("browser").Page()
    # With a state folder of its own, no run takes up the unsaved work of the one before.
    with tempfile.TemporaryDirectory() as state:
        recipe = Path(state, "tuned.toml")
        recipe.write_text(look)
        command: list[str | Path] = [limn, "tune", recipe, frame, "--no-open", "--quiet"]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, env={**os.environ, "XDG_STATE_HOME": state}) as server:
            try:
                assert server.stdout is not None
                page.open(server.stdout.readline().decode().strip())
                page.wait_for("document.body.getAttribute('aria-busy') === 'false'")
                times = [1000 * (time.perf_counter() - start)]
                for control in controls:
                    page.value("app.recipe.arrange(() => ({current: arguments[0]}))", int(control.split(".")[0]))
                    if ".lines." in control:
                        page.value(OPEN_ENTRY, f"effect.{control}")
                    values = [(i + 1) / (moves + 1) for i in range(moves)]
                    times.append(statistics.median(float(page.value(MOVE, f"effect.{control}", v)) for v in values))
                    assert page.text(".viewer-left") == "Result", "the look failed"
                return times
            finally:
                page.close()
                server.terminate()
