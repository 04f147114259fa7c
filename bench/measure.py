"""Times limn beside other tools, on frames that it makes itself, and prints Markdown tables."""
from __future__ import annotations

import argparse
import json
import shutil
import subprocess
import tempfile
import time
import timeit
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from make_frame import make_crowd, make_frame
from tune_latency import latencies

SCRIPT = Path(__file__).with_name("opencv_script.py")
EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
ONE = "select = 1\nocclusion = false"
ALL = 'select = "0-99"\nocclusion = false'
OIIO_GAUSSIAN = "--kernel gaussian 33x1 --convolve --kernel gaussian 1x33 --convolve"  # Sigma is a quarter of it.
FILE_COLUMNS = "limn, ms", "Its codecs alone, ms", "Against", "Its ms", "Ratio"
Command = Sequence[object]


def milliseconds(*commands: Command, runs: int = 5) -> float:
    """The best wall time of the commands, started side by side."""

    def once() -> float:
        start = time.perf_counter()
        running = [
            subprocess.Popen(list(map(str, c)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for c in commands
        ]
        if any([process.wait() for process in running]):
            raise SystemExit(f"failed: {commands[0]}")
        return 1000 * (time.perf_counter() - start)

    return min(once() for _ in range(runs))


def table(*header: str) -> None:
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def against(label: str, ours: float, floor: object, name: str, *commands: Command) -> None:
    """A row under FILE_COLUMNS."""
    theirs = milliseconds(*commands, runs=2)
    row(label, ours, floor, name, theirs, f"{theirs / ours:.2f}x")


class Bench:
    def __init__(self, limn: Path, work: Path, scenes: Sequence[Path]) -> None:
        self.limn, self.work, self.frame = limn, work, work / "frame.exr"
        self.scenes = [EXAMPLES / "renders/meadow.exr", *scenes]
        make_frame(self.frame, 1920, 1080)

    def glow(self, source: Path, output: str) -> list[object]:
        return [self.limn, "glow", source, "--select", 1, "--type", "half", "-o", self.work / output]

    def in_memory(self, effect: str, keys: str = "", repeats: int = 1) -> float:
        """The time that a recipe of this effect spends drawing. Repeats would share the frame's reading."""
        recipe = self.work / "repeat.toml"
        recipe.write_text(f'[[effect]]\ntype = "{effect}"\n{keys}\n' * repeats)
        command = [self.limn, "run", recipe, self.frame, "--json", "--compression", "none", "-o", self.work / "out.exr"]
        runs = (json.loads(subprocess.check_output(list(map(str, command)))) for _ in range(5))
        return min(float(run["seconds"]["effects"]) for run in runs) * 1000

    def kernels(self) -> None:
        table("In memory, 1080p", "limn, ms", "OpenCV, ms", "Ratio")
        pixels = np.ones((2, 1080, 1920, 4), np.float32)
        row(
            "copying the frame once (the floor)",
            1000 * min(timeit.repeat(lambda: np.copyto(pixels[0], pixels[1]), number=1, repeat=9)),
            "",
            "",
        )
        for label, peer, effect, keys in (
            ("sobel", "sobel", "sobel", ""),
            ("edges", "edges", "edges", ""),
            ("blur, seven-tap", "blur", "blur", ""),
            ("blur, sigma 8", "gaussian", "blur", "sigma = 8"),
            ("rim", "rim", "rim", ONE),
            ("glow", "glow", "glow", ONE),
            ("outline", "outline", "outline", ONE),
            ("rim, whole frame selected", "rim", "rim", ALL),
            ("glow, whole frame selected", "glow", "glow", ALL),
            ("outline, all 21 objects", "outline", "outline", 'select = "1-99"\nocclusion = false'),
        ):
            ours = self.in_memory(effect, keys)
            theirs = float(subprocess.check_output([SCRIPT, peer, self.frame, "--time"]))
            row(label, ours, theirs, f"{theirs / ours:.1f}x")
        self.shader()
        row("highlight", self.in_memory("highlight", ONE), "", "")
        for effect in ("rim", "outline", "glass"):
            row(f"{effect}, with occlusion", self.in_memory(effect, "select = 1"), "", "")
        row("ink", self.in_memory("ink"), "", "")
        row("ink, all sources", self.in_memory("ink", 'sources = "all"'), "", "")

    def shader(self) -> None:
        """The rows of a Sobel shader. The longer recipe less the shorter leaves out the first draw's compilation."""
        keys = f'file = "{Path(__file__).resolve().with_name("Sobel.shader")}"'
        few, many = (self.in_memory("shader", keys, repeats) for repeats in (2, 12))
        row("sobel as a Unity shader, on Mesa", (many - few) / 10, "", "")

    def growth(self) -> None:
        table("Cost of size", "Small, ms", "Large, ms", "Ratio")
        for effect, key, small, large, keys in (
            ("blur", "sigma", 8, 100, ""),
            ("outline", "width", 3, 100, ONE),
            ("glow", "radius", 30, 300, ONE),
        ):
            times = [self.in_memory(effect, f"{keys}\n{key} = {size}") for size in (small, large)]
            row(f"{effect} --{key} {small}, then {large}", *times, f"{times[1] / times[0]:.2f}x")

    def codecs(self, source: Path, result: Path) -> list[float]:
        """The codecs' own times to decode the one file and to encode the other."""
        printed = subprocess.check_output([self.limn.with_name("limn_codec_time"), source, result])
        return [float(figure) for figure in printed.split()]

    def floor(self, source: Path, result: Path) -> float:
        return sum(self.codecs(source, result))

    def files(self) -> None:
        table("File to file, 1080p", *FILE_COLUMNS)
        work = self.work
        frames = [work / f"in.{n:04}.exr" for n in range(8)]
        for frame in frames:
            frame.symlink_to(self.frame)
        (work / "theirs").mkdir()
        script: list[object] = [SCRIPT, "glow", "--out-dir", work / "theirs"]
        one = milliseconds(self.glow(frames[0], "one.exr"))
        floor = self.floor(self.frame, work / "one.exr")
        against("glow, one frame", one, floor, "the OpenCV script", [*script, frames[0]])
        against("glow, one frame", one, floor, "cp", ["cp", self.frame, work / "copy.exr"])
        shot = self.glow(work / "in.####.exr", "shot.####.exr")
        halves = [*script, *frames[:4]], [*script, *frames[4:]]
        against("glow, 8 frames", milliseconds(shot), 8 * floor, "two copies of the script", *halves)
        on_two = milliseconds([*shot, "--threads", 2])
        against("glow, 8 frames, 2 threads", on_two, 8 * floor, "limn, 1 thread", [*shot, "--threads", 1])
        against("start-up", milliseconds([self.limn, "--version"]), "", "oiiotool", ["oiiotool", "--version"])
        for label, pair in (
            ("compare, RGBA half", (work / "one.exr", work / "shot.0001.exr")),
            ("compare, 24 channels", (self.frame, work / "copy.exr")),
        ):
            ours = milliseconds([self.limn, "compare", *pair])
            floor = sum(self.codecs(file, work / "one.exr")[0] for file in pair)
            against(label, ours, floor, "idiff", ["idiff", *pair])
        milliseconds([self.limn, "glow", self.frame, "--select", 1, "-o", work / "one.png"], runs=1)
        for kind in ("exr", "png"):
            source, out, label = work / f"one.{kind}", work / f"blurred.{kind}", f"blur --sigma 8, RGBA {kind.upper()}"
            ours = milliseconds([self.limn, "blur", source, "--sigma", 8, "-o", out])
            floor = self.floor(source, out)
            against(label, ours, floor, "oiiotool", ["oiiotool", source, *OIIO_GAUSSIAN.split(), "-o", out])
            against(label, ours, floor, "G'MIC", ["gmic", source, "blur", 8, "output", out])
        size = (work / "one.exr").stat().st_size / (work / "theirs" / frames[0].name).stat().st_size
        print(f"\nlimn's glow file is {size:.2f}x the size of the script's.")

    def formats(self) -> None:
        table("Other formats, 1080p", *FILE_COLUMNS)
        work = self.work
        (work / "script").mkdir()
        storages = {"tiled ZIP": "--tile 64 64", "DWAA": "--compression dwaa", "PIZ": "--compression piz"}
        for name, options in storages.items():
            source = work / "converted.exr"
            milliseconds(["oiiotool", self.frame, *options.split(), "-o", source], runs=1)
            ours = milliseconds(self.glow(source, "out.exr"))
            script: Command = [SCRIPT, "glow", "--out-dir", work / "script", source]
            against(f"glow, {name} EXR", ours, self.floor(source, work / "out.exr"), "the OpenCV script", script)
        picture = work / "glow.png"
        ours = milliseconds([self.limn, "glow", self.frame, "--select", 1, "-o", picture])
        floor = self.floor(self.frame, picture)
        against("glow, EXR to PNG", ours, floor, "limn, to EXR", self.glow(self.frame, "out.exr"))
        sizes = []
        for kind, options in (("png", "[compression=1]"), ("jpg", "[Q=90]"), ("tif", "[compression=deflate]")):
            source, out, theirs = work / f"in.{kind}", work / f"limn.{kind}", work / f"vips.{kind}"
            milliseconds(["vips", "copy", picture, source], runs=1)
            ours = milliseconds([self.limn, "blur", source, "--sigma", 8, "-o", out])
            vips: Command = ["vips", "gaussblur", source, f"{theirs}{options}", 8]
            against(f"blur --sigma 8, {kind.upper()}", ours, self.floor(source, out), "libvips", vips)
            sizes.append(f"{kind.upper()} {out.stat().st_size / theirs.stat().st_size:.2f}x")
        print(f"\nlimn's files against libvips's, in size: {', '.join(sizes)}.")

    def garden(self) -> None:
        """Adds a whole scene at 1080p to the others."""
        if not shutil.which("blender"):
            print("\nBlender is not installed, so the garden and Freestyle are left out.")
            return
        table("The garden", "Cycles, s", "Freestyle, s", "limn ink, s", "Ratio")
        for height in (360, 1080):
            script = ["-P", SCRIPT.with_name("garden.py"), "--", self.work, height]
            milliseconds(["blender", "-b", "--factory-startup", "--python-exit-code", 1, *script], runs=1)
            theirs = json.loads((self.work / "seconds.json").read_text())
            ours = milliseconds([self.limn, "ink", self.work / "garden.exr", "-o", self.work / "out.exr"]) / 1000
            lines = theirs["freestyle"]
            row(f"{height}p", theirs["render"], lines, f"{ours:.2f}", f"{lines / ours:.0f}x")
        self.scenes.insert(1, self.work / "garden.exr")

    def scene(self) -> None:
        table("File to file, ms", *(f"`{scene.name}`" for scene in self.scenes))

        def timed(*command: object) -> list[float]:
            return [milliseconds([self.limn, *command, scene, "-o", self.work / "out.exr"]) for scene in self.scenes]

        copies = timed("convert")
        row("copying the beauty", *(round(ms) for ms in copies))
        for label, command in (
            ("`ink`", ["ink"]),
            ("`ink`, on one thread", "ink --threads 1".split()),
            ("`ink`, all sources, with a pen", "ink --sources all --end-taper 24 --shadow-weight 1.2".split()),
            ("`outline --select '*'`", ["outline", "--select", "*"]),
            ("`any/toon.toml`", ["run", str(EXAMPLES / "looks/any/toon.toml")]),
            ("`any/anime.toml`", ["run", str(EXAMPLES / "looks/any/anime.toml")]),
        ):
            row(label, *(f"{ours:.0f} ({ours / copy:.1f}x)" for ours, copy in zip(timed(*command), copies)))

    def steady(self) -> None:
        table("A shot of 20 frames of the walk", "Plain, ms", "--steady 2, ms", "Ratio")
        walk = sorted(SCRIPT.with_name("frames").resolve().glob("walk.*.exr"))
        for number in range(20):
            (self.work / f"walk.{number}.exr").symlink_to(walk[number % len(walk)])
        ink = [self.limn, "ink", self.work / "walk.#.exr", "-o", self.work / "inked.#.exr"]
        times = milliseconds(ink, runs=3), milliseconds([*ink, "--steady", 2], runs=3)
        row("ink", *(round(ms) for ms in times), f"{times[1] / times[0]:.2f}x")

    def finishing(self) -> None:
        table("Finishing a look, 1080p, file to file", "limn, ms", "Its codecs alone, ms", "Ratio")
        out, plate = self.work / "out.exr", self.work / "plate.exr"
        milliseconds(self.glow(self.frame, plate.name), runs=1)
        for words in (
            "shade",
            "hatch --style cross",
            "hatch --style dots --anchor surface --hfov 40",
            "ink --wobble 2 --overshoot 8 --grain 0.5",
            "glow --threshold 0.5 --radius 300 --falloff 2 --stretch 2 --limit 8",
            "over --select 1 --light-wrap 10",
        ):
            has_plate = words.startswith("over")
            command = [self.limn, *words.split(), self.frame, "--type", "half", "-o", out]
            ours = milliseconds(command + (["--behind", plate] if has_plate else []))
            floor = self.floor(self.frame, out) + (self.codecs(plate, out)[0] if has_plate else 0)
            row(f"`{words}`", ours, floor, f"{ours / floor:.2f}x")

    def character(self) -> None:
        table("A real character, file to file", "limn, ms", "Its codecs alone, ms")
        source, everything = EXAMPLES / "renders/knight.exr", ["--set", "rim.select=*", "--set", "outline.select=*"]
        for look, flags in (("toon.toml", everything), ("any/toon.toml", list[str]())):
            for kind in ("exr", "png"):
                out = self.work / f"toon.{kind}"
                command = [self.limn, "run", EXAMPLES / "looks" / look, source, *flags, "-o", out]
                row(f"`{look}`, to {kind.upper()}", milliseconds(command), self.floor(source, out))

    def crowd(self) -> None:
        table("A crowd at 1080p, file to file", "Plain, ms", "Demanding, ms", "Ratio")
        frame, recipe = self.work / "crowd.exr", self.work / "crowd.toml"
        make_crowd(frame)

        def both(label: str, *commands: Command) -> None:
            times = [milliseconds([self.limn, *command, frame, "-o", self.work / "out.exr"]) for command in commands]
            row(label, *times, f"{times[1] / times[0]:.2f}x")

        styles = ",".join(f"{{ select = {n}, color = [{n / 2000}, 0, 1] }}" for n in range(1, 2001))
        for effect in ("glow", "outline", "ink"):
            recipe.write_text(f'[[effect]]\ntype = "{effect}"\nobjects = [{styles}]\n')
            both(f"{effect} with one style, then 2,000", [effect, "--select", "1-2000"], ["run", recipe])
        for effect in ("outline", "ink"):
            both(f"{effect} --width 10, then 100", *([effect, "--select", "1-2000", "--width", w] for w in (10, 100)))

    def tune(self) -> None:
        controls = {
            "a line's width": "0.lines.1.width",
            "a line's colour": "0.lines.1.color",
            "the end taper": "0.end-taper",
            "the crease angle, which finds the lines again": "0.crease-angle",
            "the detail, which does so too": "0.detail",
        }
        table("`any/toon.toml` in tune, ms", *(f"`{scene.name}`" for scene in self.scenes))
        look = (EXAMPLES / "looks/any/toon.toml").read_text()
        columns = [latencies(self.limn, look, scene, list(controls.values())) for scene in self.scenes]
        for label, *times in zip(["the first picture", *controls], *columns):
            row(label, *(round(ms) for ms in times))

        controls = {"rim's strength": "0.strength", "ink's width": "1.width", "outline's width": "2.width"}
        table("`toon.toml` in tune, on the ball", "ms")
        look = (EXAMPLES / "looks/toon.toml").read_text().replace('"Suzanne"', "1")
        for label, ms in zip(controls, latencies(self.limn, look, self.frame, list(controls.values()))[1:]):
            row(label, round(ms))

    def scale(self) -> None:
        table("One frame, file to file", "1080p, ms", "1080p, MB", "8K, ms", "8K, MB", "Time a pixel", "Memory a pixel")
        large = self.work / "8k.exr"
        make_frame(large, 7680, 4320)
        for look in (["glow", "--select", "1"], ["blur", "--sigma", "8"], ["ink"]):
            figures: list[float] = []
            for frame in (self.frame, large):
                command = [self.limn, *look, frame, "--type", "half", "-o", self.work / "out.exr"]
                peak = subprocess.run(
                    ["/usr/bin/time", "-f", "%M", *map(str, command)], capture_output=True, check=True
                ).stderr
                figures += [milliseconds(command, runs=3), int(peak) / 1000]
            row(
                " ".join(look),
                *(round(figure) for figure in figures),
                f"{figures[2] / 16 / figures[0]:.2f}x",
                f"{figures[3] / 16 / figures[1]:.2f}x",
            )


def main() -> None:
    sections = "garden scene steady kernels growth files formats finishing character crowd tune scale".split()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("limn", type=Path)
    parser.add_argument("--only", choices=sections, action="append", help="run just this table")
    parser.add_argument("--scene", type=Path, action="append", default=[], help="time this render of your own too")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(args.limn, Path(work), args.scene)
        for name in args.only or sections:
            getattr(bench, name)()


if __name__ == "__main__":
    main()
