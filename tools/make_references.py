#!/usr/bin/python3
"""Redraws tests/shaders: small inputs cut from an example render, and what real shaders make of them.

Needs `tools/setup.sh references`.
"""
from __future__ import annotations

import os
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import shader_reference

ROOT = Path(__file__).resolve().parent.parent
SHADERS = ROOT / "tests/shaders"
CROP = np.s_[70:123, 232:307]  # Suzanne's eye, the pillar and the sky, at an odd size.
TILT, FAR, SUZANNE = np.radians(9.2747), 100, 1  # As in make_scene.py.


def write(name: str, pixels: np.ndarray) -> None:
    pixels = np.ascontiguousarray(np.atleast_3d(pixels), np.float32)
    height, width, channels = pixels.shape
    spec = oiio.ImageSpec(width, height, channels, "uint8" if name.endswith(".png") else "float")
    spec["oiio:UnassociatedAlpha"] = 1
    out = oiio.ImageOutput.create(name)
    if not (out and out.open(name, spec) and out.write_image(pixels) and out.close()):
        raise SystemExit(f"cannot write {name}")


def write_inputs() -> None:
    render = oiio.ImageBuf(str(ROOT / "examples/renders/stage.0001.exr"))
    pixels, names = render.get_pixels(oiio.FLOAT)[CROP], render.spec().channelnames

    def layer(name: str, channels: str) -> np.ndarray:
        picked: np.ndarray = pixels[..., [names.index(f"ViewLayer.{name}.{channel}") for channel in channels]]
        return picked

    color, depth = layer("Combined", "RGBA"), layer("Depth", "Z") / FAR
    sky = depth[..., 0] >= 1
    to_view = np.array([[1, 0, 0], [0, np.sin(TILT), np.cos(TILT)], [0, -np.cos(TILT), np.sin(TILT)]])
    normal = layer("Normal", "XYZ") @ to_view.T
    normal[sky] = (0, 0, 1)
    normal /= np.linalg.norm(normal, axis=2, keepdims=True)
    fine = depth * 255 % 1
    packed = np.dstack([normal[..., :2] / (normal[..., 2:] + 1) / 1.7777 * 0.5 + 0.5, depth - fine / 255, fine])
    packed[sky] = (0.5, 0.5, 1, 1)
    fade = np.linspace(0.3, 1, color.shape[1])[None, :, None]
    mask = layer("IndexOB", "X") == SUZANNE

    write("color.exr", color * fade)
    write("color.png", np.dstack([np.clip(color[..., :3], 0, 1) ** (1 / 2.2), color[..., 3:] * fade]))
    write("normal.exr", normal)
    write("depth_normal.png", packed)
    write("mask.png", 0.2 * np.roll(mask, 1, 0) + 0.2 * np.roll(mask, 1, 1) + 0.6 * mask)


def main() -> None:
    for folder in ("reference", "input"):
        (SHADERS / folder).mkdir(exist_ok=True)
    os.chdir(SHADERS / "input")
    write_inputs()
    for case in (SHADERS / "cases.txt").read_text().splitlines():
        if case.startswith("#"):
            continue
        name, effect, *options = case.split()
        shader_reference.main([effect, "color.exr", *options, "-o", f"../reference/{name}.exr"])
        shader_reference.main([effect, "color.png", *options, "--shader-exact", "-o", f"../reference/{name}.png"])


if __name__ == "__main__":
    main()
