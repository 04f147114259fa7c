#!/usr/bin/python3
"""Scores ink's lines on the real frames of bench/frames, and prints a Markdown table.

Usage: bench/line_score.py path/to/limn

Every measure runs from 0 to 1, and 1 is best. The score is their mean. A stage of the line finder earns its place by
moving one of them, so run this before and after any change to kernels/lines or kernels/surface.
"""
from __future__ import annotations

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
from scipy import ndimage

FRAMES = Path(__file__).resolve().parent / "frames"
SHAPE = "objects,depth,creases,folds"
Scores = dict[str, float]


def channel(path: Path, name: str) -> np.ndarray:
    image = oiio.ImageBuf(str(path))
    index = next(i for i, known in enumerate(image.spec().channelnames) if known.endswith(name))
    return image.get_pixels("float")[..., index]


def near(mask: np.ndarray, pixels: float) -> np.ndarray:
    return ndimage.distance_transform_edt(~mask) <= pixels


def overlap(a: np.ndarray, b: np.ndarray, blur: float, where: np.ndarray | slice = slice(None)) -> float:
    """Intersection over union, after a blur that forgives small moves."""
    a, b = ndimage.gaussian_filter(a, blur)[where], ndimage.gaussian_filter(b, blur)[where]
    return float(np.minimum(a, b).sum() / np.maximum(a, b).sum())


def without_specks(drawn: np.ndarray) -> float:
    """A hundredth is lost for each separate mark of under 12 pixels."""
    labels, _ = ndimage.label(drawn > 0.3, np.ones((3, 3)))
    return max(1 - float((np.bincount(labels.ravel())[1:] < 12).sum()) / 100, 0)


def without_smears(drawn: np.ndarray) -> float:
    """The share of the ink that is not in faint, even patches, which no thin line makes."""
    least, most = ndimage.minimum_filter(drawn, 5), ndimage.maximum_filter(drawn, 5)
    return 1 - float(drawn[(least > 0.3 * most) & (most < 0.5)].sum() / drawn.sum())


class Scorer:
    def __init__(self, limn: str, work: Path) -> None:
        self.limn, self.output = limn, work / "out.exr"

    def run(self, command: str, frame: str, *args: str) -> Path:
        subprocess.run([self.limn, command, FRAMES / frame, *args, "-o", self.output], check=True, capture_output=True)
        self.output = self.output.with_stem(f"{self.output.stem}_")  # OpenImageIO caches files by name.
        return self.output.with_stem(self.output.stem[:-1])

    def ink(self, frame: str, width: float, sources: str = "objects,depth,creases") -> np.ndarray:
        return channel(self.run("ink", frame, "--width", str(width), "--sources", sources, "--isolate"), "A")

    def matte(self, frame: str, *names: str) -> np.ndarray:
        return channel(self.run("matte", frame, *(f"--select={name}" for name in names)), "")

    def agreement(self) -> Scores:
        ours, theirs = self.ink("figure.exr", 2, SHAPE), channel(FRAMES / "figure_freestyle.png", "")
        true_lines = np.maximum(theirs, channel(FRAMES / "figure_borders.png", ""))
        return {
            "Freestyle's lines that ink finds": float(near(ours > 0.5, 1.5)[theirs > 0.75].mean()),
            "Ink's lines that are real": float(near(true_lines > 0.5, 1.5)[ours > 0.75].mean()),
            "Overlap with the real lines": overlap(ours, true_lines, 0),
            "Free of specks": without_specks(ours),
        }

    def blur(self) -> Scores:
        sharp, scores = self.ink("figure.exr", 2), {}
        for kind in ("defocus", "motion"):
            soft = self.ink(f"figure_{kind}.exr", 2)
            grain = abs(soft - ndimage.median_filter(soft, 3)).sum() / soft.sum()
            scores[f"Under {kind}: like the sharp lines"] = overlap(soft, sharp, 3)
            scores[f"Under {kind}: free of grain and specks"] = without_specks(soft) - float(grain)
        return scores

    def steadiness(self) -> Scores:
        """What steady motion does not explain: the orbit's second difference, and the walk along its vectors."""
        orbit = np.array([ndimage.gaussian_filter(self.ink(f"orbit.{n}.exr", 2, SHAPE), 1) for n in range(1, 5)])
        before, now, after = (self.ink(f"walk.{n}.exr", 1.5) for n in (2, 3, 4))
        back_x, back_up, on_x, on_up = (channel(FRAMES / "walk.3.exr", f"Vector.{axis}") for axis in "XYZW")
        y, x = np.indices(now.shape)
        before = ndimage.map_coordinates(before, [y - back_up, x + back_x], order=1, mode="nearest")
        after = ndimage.map_coordinates(after, [y + on_up, x - on_x], order=1, mode="nearest")
        change = abs(ndimage.gaussian_filter(now - (before + after) / 2, 1))
        return {
            "Steady in the orbit": 1 - float(np.sqrt((np.diff(orbit, 2, axis=0) ** 2).sum() / orbit[1:-1].sum())),
            "Steady in the walk": 1 - float(change.sum() / now.sum()),
        }

    def whole_scenes(self) -> Scores:
        clear, foggy, panes = (self.ink(frame, 1.5) for frame in ("walk.3.exr", "fog.exr", "panes.exr"))
        solid, seen = (ndimage.maximum_filter(self.matte(frame, "*"), 5) for frame in ("walk.3.exr", "fog.exr"))
        faint = self.matte("panes.exr", "Faint") > 0.15
        open_pane = ~near(~faint | (self.matte("panes.exr", "Ball", "Cone", "Floor") > 0.1), 4)
        caught, solids = self.ink("catcher.exr", 1.5), self.matte("catcher.exr", "Ball", "Box", "Cone") > 0.1
        return {
            "In fog: like the clear lines, faded": overlap(foggy, clear * seen, 1, (solid > 0.9) & (seen < 0.8)),
            "Free of smears": min(without_smears(drawn) for drawn in (clear, foggy, panes)),
            "A faint pane is clean": 1 - float(panes[open_pane].mean()),
            "A shadow catcher is clean": float(caught[near(solids, 3)].sum() / caught.sum()),
        }


def measure(limn: str) -> Scores:
    with tempfile.TemporaryDirectory() as work:
        scorer = Scorer(limn, Path(work))
        scores = scorer.agreement() | scorer.blur() | scorer.steadiness() | scorer.whole_scenes()
    return scores | {"Score": sum(scores.values()) / len(scores)}


if __name__ == "__main__":
    print("| Measure | Value |\n|---|---|")
    for name, value in measure(sys.argv[1]).items():
        print(f"| {name} | {value:.3f} |")
