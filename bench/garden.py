"""Renders a garden of grass and trees in Blender 3.4, and times Freestyle on it.

    blender -b --factory-startup -P garden.py -- FOLDER HEIGHT

It writes garden.exr, freestyle.png and seconds.json. Leaves are meshes, as Freestyle does not see alpha cards.
"""
from __future__ import annotations

import json
import math
import random
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import bpy
from mathutils import Euler, Vector

chance = random.Random(7)


def paint(name: str, color: tuple[float, float, float]) -> None:
    """Names and colours the newest object."""
    material = bpy.data.materials.new(name)
    material.diffuse_color = (*color, 1)
    bpy.context.object.name = name
    bpy.context.object.data.materials.append(material)


def foliage(name: str, polygons: Sequence[Sequence[Vector]]) -> None:
    corners = iter(range(sum(map(len, polygons))))
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([at for polygon in polygons for at in polygon], [], [[next(corners) for _ in p] for p in polygons])
    made = bpy.data.objects.new(name, mesh)
    bpy.context.scene.collection.objects.link(made)
    bpy.context.view_layer.objects.active = made
    paint(name, (0.15, 0.4, 0.06))


def scattered(spread: float) -> Vector:
    return Vector([chance.gauss(0, spread) for _ in range(3)])


def tree(name: str, x: float, y: float) -> None:
    bpy.ops.mesh.primitive_cone_add(location=(x, y, 1.6), radius1=0.3, radius2=0.14, depth=3.2)
    paint(f"{name}_Trunk", (0.2, 0.1, 0.05))
    leaves = []
    for clump in [Vector((x, y, 3.2)) + scattered(0.6) for _ in range(9)]:
        for _ in range(60):
            at, turn = clump + scattered(0.28), Euler([chance.uniform(0, 6.3) for _ in range(3)]).to_matrix()
            leaves.append([at + turn @ Vector((0.11 * math.sin(a), 0.23 * math.cos(a), 0))
                           for a in (i * math.pi / 3 for i in range(6))])
    foliage(f"{name}_Leaves", leaves)


def grass() -> None:
    blades = []
    for root in [Vector((chance.uniform(-9, 7), chance.uniform(-3.5, 11), 0)) for _ in range(1500)]:
        for _ in range(7):
            angle, height = chance.uniform(0, 6.3), chance.uniform(0.18, 0.45)
            out = Vector((math.cos(angle), math.sin(angle), 0))
            base, side = root + out * 0.04, Vector((-out.y, out.x, 0)) * 0.02
            blades.append([base - side, base + side, base + (out * 0.5 + Vector((0, 0, 1))) * height])
    foliage("Grass", blades)


def build(height: int) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    bpy.ops.mesh.primitive_plane_add(size=66)
    paint("Ground", (0.2, 0.26, 0.08))
    bpy.ops.mesh.primitive_monkey_add(location=(0, 0, 1.3), rotation=(0, 0, 0.5))
    bpy.context.object.modifiers.new("Smooth", "SUBSURF")
    bpy.ops.object.shade_smooth()
    paint("Suzanne", (0.7, 0.3, 0.1))
    for number, (x, y) in enumerate(((-3.3, 2.6), (-1, 8), (4.5, 7.5), (-7.5, 12), (1.5, 16))):
        tree(f"Tree{number}", x, y)
    grass()
    bpy.ops.object.light_add(type="SUN", rotation=(0.6, -0.7, 0))
    bpy.context.object.data.energy = 4
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.color = (0.4, 0.6, 0.95)
    bpy.ops.object.camera_add(location=(0, -7.4, 1.9), rotation=(math.radians(87), 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.lens = 42
    scene.render.engine, scene.render.resolution_x, scene.render.resolution_y = "CYCLES", height * 16 // 9, height
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 16, 0, False
    layer = bpy.context.view_layer
    layer.use_pass_z = layer.use_pass_normal = layer.use_pass_cryptomatte_object = True
    layer.pass_cryptomatte_depth = 4


def render(path: Path, file_format: str) -> float:
    """The seconds that it takes, without writing the file."""
    start = time.perf_counter()
    bpy.ops.render.render()
    seconds = time.perf_counter() - start
    settings = bpy.context.scene.render.image_settings
    settings.file_format, settings.color_depth = file_format, "16"
    bpy.data.images["Render Result"].save_render(str(path))
    return seconds


def main() -> None:
    folder, height = sys.argv[sys.argv.index("--") + 1:]
    build(int(height))
    plain = render(Path(folder, "garden.exr"), "OPEN_EXR_MULTILAYER")
    bpy.context.scene.render.use_freestyle = True
    settings = bpy.context.view_layer.freestyle_settings
    settings.use_culling, settings.crease_angle = True, math.radians(140)
    lines = settings.linesets[0] if settings.linesets else settings.linesets.new("Lines")
    lines.linestyle = bpy.data.linestyles.new("Plain")
    lines.linestyle.thickness = 2
    inked = render(Path(folder, "freestyle.png"), "PNG")
    Path(folder, "seconds.json").write_text(json.dumps({"render": plain, "freestyle": inked - plain}))


if __name__ == "__main__":
    main()
