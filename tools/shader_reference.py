#!/usr/bin/python3
"""Runs limn's effects as real fragment shaders on Mesa, to give its CPU kernels a reference.

Every pass is a draw call into a render target, sampled by the driver's own texture unit, so
texel centres, clamping and filtering come from OpenGL and not from anything limn wrote.
The flags are limn's. Passes are plain files: --mask is grey, --depth-normal is Unity's packed
RGBA and --normal is a float view-space normal. Values are used as stored.

Needs Debian's python3-moderngl, python3-openimageio, python3-numpy, libegl1 and libgl1-mesa-dri.
"""
from __future__ import annotations

import argparse
from typing import Callable

import moderngl
import numpy as np
import OpenImageIO as oiio
from moderngl import Texture

Size = tuple[int, int]

FULL_SCREEN = """#version 330
out vec2 uv;
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}"""
PRELUDE = """#version 330
in vec2 uv;
out vec4 result;
#define saturate(x) clamp(x, 0.0, 1.0)
"""
COPY = "result = texture(src, uv);"
POINT_REDUCE = """
    ivec2 twice_centre = 2 * ivec2(gl_FragCoord.xy) + 1;
    result = texelFetch(src, twice_centre * textureSize(src, 0) / (2 * ivec2(target)), 0);"""
AREA_REDUCE = """
    vec2 ratio = vec2(textureSize(src, 0)) / target;
    vec2 low = floor(gl_FragCoord.xy) * ratio, high = low + ratio;
    result = vec4(0.0);
    for (int y = int(low.y); y < high.y; ++y)
        for (int x = int(low.x); x < high.x; ++x) {
            vec2 share = min(high, vec2(x, y) + 1.0) - max(low, vec2(x, y));
            result += share.x * share.y * texelFetch(src, min(ivec2(x, y), textureSize(src, 0) - 1), 0);
        }
    result /= ratio.x * ratio.y;"""
SEVEN_TAP = """
    result = weights[0] * texture(src, uv);
    for (int k = 1; k < 4; ++k)
        result += weights[k] * (texture(src, uv + k * stride) + texture(src, uv - k * stride));
    result *= gain;"""
FOUR_TAP_CONE = """
    result = vec4(-1e30, -1e30, -1e30, 0.0);
    for (int k = 0; k < 4; ++k) {
        vec4 tap = texture(src, uv + reach * (vec2(k & 1, k >> 1) * 2.0 - 1.0));
        result = vec4(max(result.rgb, tap.rgb), result.a + tap.a * intensity);
    }"""
PAINT = """
    vec4 own = texture(src, uv);
    result = vec4(mix(own.rgb, color, use_color), 1.0) * texture(mask, uv).r;"""
DRAW_LINES = """
    vec4 ink = vec4(color, 1.0);
    result = mix(mix(ink, texture(src, uv), flatness), mix(ink, vec4(background, 1.0), flatness), edge_only);"""
SOBEL = """
    vec2 gradient = vec2(0.0);
    for (int y = -1; y <= 1; ++y)
        for (int x = -1; x <= 1; ++x) {
            vec2 at = (exact > 0.0 && x == 1 && y == 0) ? vec2(0, 1) : vec2(x, y);
            float luminance = dot(texture(src, uv + at * stride).rgb, vec3(0.2125, 0.7154, 0.0721));
            gradient += luminance * vec2(x * (2 - abs(y)), y * (2 - abs(x)));
        }
    float flatness = 1.0 - abs(gradient.x) - abs(gradient.y);
    if (exact == 0.0) flatness = saturate(flatness);"""
ROBERTS = """
    float flatness = 1.0;
    for (int side = 1; side >= -1; side -= 2) {
        vec4 a = texture(surface, uv + stride * vec2(side, 1)), b = texture(surface, uv - stride * vec2(side, 1));
        vec2 turn = abs(a.xy - b.xy) * sensitivity.x;
        float depth_a = a.z + a.w / 255.0, depth_b = b.z + b.w / 255.0;
        bool same_normal = turn.x + (exact > 0.0 ? -turn.y : turn.y) < 0.1;
        bool same_depth = abs(depth_a - depth_b) * sensitivity.y < 0.1 * depth_a;
        flatness *= float(same_normal && same_depth);
    }"""
RIM = """
    result = texture(src, uv);
    float inside = texture(mask, uv).r;
    result.rgb += inside * (1.0 - texture(soft, uv + offset).r) * strength * color;
    if (exact > 0.0) result.a = max(result.a, inside);"""
GLOW = """
    vec4 base = texture(src, uv), light = strength * texture(soft, uv);
    float a = saturate(light.a);
    result.rgb = base.rgb * (1.0 - a * saturate(base.rgb - a)) + light.rgb;
    result.a = exact > 0.0 ? 1.0 : base.a + a * (1.0 - base.a);"""
HIGHLIGHT = """
    vec4 base = texture(src, uv), halo = texture(soft, uv);
    result = mix(base, vec4(halo.rgb, 1.0), saturate(halo.a) * (1.0 - texture(mask, uv).r));
    if (exact > 0.0) result.a = base.a;"""
GLASS = """
    vec4 seen = texture(soft, uv + texture(normal, uv).xy * distortion / vec2(textureSize(soft, 0)));
    vec4 pane = mix(vec4(tint, 1.0), exact > 0.0 ? vec4(seen.rgb, 1.0) : seen, refraction);
    result = mix(texture(src, uv), pane, texture(mask, uv).r);"""

SOFT_WEIGHTS = (0.40, 0.15, 0.10, 0.05)
GLOW_WEIGHTS = (0.30, 0.20, 0.10, 0.05)


class Gpu:
    """Full-screen passes into float targets, or into 8-bit ones where `exact` is set."""

    def __init__(self, exact: bool) -> None:
        self.exact = exact
        self.gl = moderngl.create_standalone_context(backend="egl")
        self.programs: dict[str, moderngl.VertexArray] = {}

    def texture(self, size: Size, dtype: str, data: bytes | None = None) -> Texture:
        texture = self.gl.texture(size, 4, data, dtype=dtype)
        texture.repeat_x = texture.repeat_y = False
        return texture

    def load(self, path: str, point_sampled: bool = False) -> Texture:
        config = oiio.ImageSpec()
        config["oiio:UnassociatedAlpha"] = 1
        stored = oiio.ImageBuf(path, 0, 0, config).get_pixels(oiio.FLOAT)[::-1]
        rgba = np.ones(stored.shape[:2] + (4,), np.float32)
        rgba[..., : max(3, stored.shape[2])] = stored
        texture = self.texture((rgba.shape[1], rgba.shape[0]), "f4", rgba.tobytes())
        if point_sampled:
            texture.filter = (moderngl.NEAREST, moderngl.NEAREST)
        return texture

    def mask(self, path: str) -> Texture:
        mask = self.load(path, point_sampled=True)
        return self.draw("result = step(0.5, texture(src, uv).rrrr);", mask.size, src=mask) if self.exact else mask

    def draw(self, body: str, size: Size, **uniforms: Texture | float | tuple[float, ...]) -> Texture:
        def glsl_type(value: object) -> str:
            if isinstance(value, Texture):
                return "sampler2D"
            return f"vec{len(value)}" if isinstance(value, tuple) else "float"

        uniforms |= {"exact": float(self.exact), "target": size}
        if body not in self.programs:
            declared = "".join(f"uniform {glsl_type(value)} {name};\n" for name, value in uniforms.items())
            source = f"{PRELUDE}{declared}void main() {{{body}\n}}"
            program = self.gl.program(vertex_shader=FULL_SCREEN, fragment_shader=source)
            self.programs[body] = self.gl.vertex_array(program, [])
        quad = self.programs[body]
        target = self.texture(size, "f1" if self.exact else "f4")
        for unit, (name, value) in enumerate(uniforms.items()):
            if isinstance(value, Texture):
                value.use(unit)
            if quad.program.get(name, None) is not None:
                quad.program[name].value = unit if isinstance(value, Texture) else value
        self.gl.framebuffer([target]).use()
        quad.render(moderngl.TRIANGLE_STRIP, vertices=4)
        return target

    def seven_tap(self, src: Texture, stride: tuple[float, float], weights: tuple[float, ...],
                  gain: float = 1) -> Texture:
        return self.draw(SEVEN_TAP, src.size, src=src, stride=stride, weights=weights, gain=gain)

    def save(self, texture: Texture, path: str) -> None:
        stored = np.frombuffer(texture.read(), np.uint8 if self.exact else np.float32)
        pixels = np.ascontiguousarray(stored.reshape(texture.height, texture.width, 4)[::-1])
        spec = oiio.ImageSpec(texture.width, texture.height, 4, "uint8" if self.exact else "float")
        spec["oiio:UnassociatedAlpha"] = 1
        out = oiio.ImageOutput.create(path)
        if not (out and out.open(path, spec) and out.write_image(pixels) and out.close()):
            raise SystemExit(f"cannot write {path}")


def reduced(size: Size, divisor: int) -> Size:
    return max(1, size[0] // divisor), max(1, size[1] // divisor)


def painted(gpu: Gpu, src: Texture, mask: Texture, color: tuple[float, ...] | None) -> Texture:
    return gpu.draw(PAINT, src.size, src=src, mask=mask, color=color or (0, 0, 0), use_color=float(bool(color)))


def frosted(gpu: Gpu, src: Texture, args: argparse.Namespace) -> Texture:
    soft = gpu.draw(COPY if gpu.exact else AREA_REDUCE, reduced(src.size, args.downsample), src=src)
    for round_ in range(1, args.iterations + 1):
        soft = gpu.seven_tap(soft, (round_ * args.spread / src.width, 0), SOFT_WEIGHTS)
        soft = gpu.seven_tap(soft, (0, round_ * args.spread / src.height), SOFT_WEIGHTS)
    return soft


def sobel(gpu: Gpu, src: Texture, args: argparse.Namespace) -> Texture:
    return gpu.draw(SOBEL + DRAW_LINES, src.size, src=src, stride=(args.size / src.width, args.size / src.height),
                    color=args.color, background=args.background, edge_only=args.edge_only)


def edges(gpu: Gpu, src: Texture, args: argparse.Namespace) -> Texture:
    return gpu.draw(ROBERTS + DRAW_LINES, src.size, src=src, surface=gpu.load(args.depth_normal, point_sampled=True),
                    stride=(args.distance / src.width, args.distance / src.height),
                    sensitivity=(args.normal_sensitivity, args.depth_sensitivity),
                    color=args.color, background=args.background, edge_only=args.edge_only)


def rim(gpu: Gpu, src: Texture, args: argparse.Namespace) -> Texture:
    mask = gpu.mask(args.mask)
    soft = gpu.draw(POINT_REDUCE if gpu.exact else AREA_REDUCE, reduced(src.size, args.downsample), src=mask)
    for _ in range(args.iterations):
        soft = gpu.seven_tap(soft, (0, args.spread / soft.height), SOFT_WEIGHTS)
        soft = gpu.seven_tap(soft, (args.spread / soft.width, 0), SOFT_WEIGHTS)
    return gpu.draw(RIM, src.size, src=src, mask=mask, soft=soft, offset=args.offset, strength=args.strength,
                    color=args.color)


def light_beyond(inward: np.ndarray, reach: float) -> np.ndarray:
    """What limn takes to lie past a border, from which the first axis leads inwards."""
    weights = np.maximum(reach - np.arange(len(inward)), 0)
    mean, square = (np.average(values, axis=0, weights=weights) for values in (inward, inward ** 2))
    beyond: np.ndarray = mean * (mean ** 2 / np.maximum(square, 1e-30)) ** 2
    return beyond


def pixels_of(texture: Texture) -> np.ndarray:
    return np.frombuffer(texture.read(), np.float32).reshape(texture.height, texture.width, 4)


def continued(light: np.ndarray, reach: float) -> tuple[np.ndarray, list[slice]]:
    """The light with a pixel more at each border that it is near, and where the frame lies in that."""
    frame = []
    for _ in range(2):
        light = light.swapaxes(0, 1)
        first, last = (light_beyond(inward, reach)[None] for inward in (light, light[::-1]))
        frame.append(slice(int(first.any()), int(first.any()) + len(light)))
        light = np.concatenate([part for part in (first, light, last) if part is light or part.any()])
    return light, frame[::-1]


def glow(gpu: Gpu, src: Texture, args: argparse.Namespace) -> Texture:
    def uploaded(pixels: np.ndarray) -> Texture:
        return gpu.texture((pixels.shape[1], pixels.shape[0]), "f4", pixels.astype(np.float32).tobytes())

    soft = painted(gpu, src, gpu.mask(args.mask), args.color)
    spacings = [args.spread * (1 + round_ * args.growth) for round_ in range(args.iterations)]
    if not gpu.exact:
        light, frame = continued(pixels_of(soft), sum(spacings))
        soft = uploaded(light)
    for spacing in spacings:
        soft = gpu.seven_tap(soft, (0, spacing / soft.height), GLOW_WEIGHTS, args.pass_gain)
        soft = gpu.seven_tap(soft, (spacing / soft.width, 0), GLOW_WEIGHTS, args.pass_gain)
    if not gpu.exact:
        soft = uploaded(pixels_of(soft)[frame[0], frame[1]])
    return gpu.draw(GLOW, src.size, src=src, soft=soft, strength=args.strength)


def highlight(gpu: Gpu, src: Texture, args: argparse.Namespace) -> Texture:
    mask = gpu.mask(args.mask)
    soft = painted(gpu, src, mask, args.color)
    for reach in [1.0] + [args.spread + round_ * args.growth for round_ in range(args.iterations)]:
        soft = gpu.draw(FOUR_TAP_CONE, reduced(src.size, args.downsample), src=soft,
                        reach=(reach / soft.width, reach / soft.height), intensity=args.intensity)
    return gpu.draw(HIGHLIGHT, src.size, src=src, mask=mask, soft=soft)


def blur(gpu: Gpu, src: Texture, args: argparse.Namespace) -> Texture:
    return gpu.draw(COPY, src.size, src=frosted(gpu, src, args))


def glass(gpu: Gpu, src: Texture, args: argparse.Namespace) -> Texture:
    soft = frosted(gpu, gpu.load(args.behind) if args.behind else src, args)
    return gpu.draw(GLASS, src.size, src=src, soft=soft, mask=gpu.mask(args.mask),
                    normal=gpu.load(args.normal, point_sampled=True),
                    distortion=args.distortion, tint=args.tint, refraction=args.refraction)


def numbers(text: str) -> tuple[float, ...]:
    return tuple(float(part) for part in text.split(","))


LINES: dict[str, object] = {"color": (0.0, 0.0, 0.0), "background": (1.0, 1.0, 1.0), "edge-only": 0.0}
FROST: dict[str, object] = {"downsample": 2, "iterations": 2, "spread": 2.0}
# A default of () is a colour that may be left out; "" is a file.
EFFECTS: dict[Callable[[Gpu, Texture, argparse.Namespace], Texture], dict[str, object]] = {
    sobel: LINES | {"size": 1.0},
    edges: LINES | {"depth-normal": "", "distance": 1, "normal-sensitivity": 1.0, "depth-sensitivity": 1.0},
    rim: {"mask": "", "color": (0.6, 0.7, 1.0), "strength": 2.0, "downsample": 8, "iterations": 2, "spread": 1.5,
          "offset": (0.0, 0.0)},
    glow: {"mask": "", "color": (), "strength": 1.0, "pass-gain": 1.0, "iterations": 3, "spread": 3.0, "growth": 1.0},
    highlight: {"mask": "", "color": (), "intensity": 0.3, "downsample": 4, "iterations": 2, "spread": 0.65,
                "growth": 0.25},
    blur: FROST,
    glass: FROST | {"mask": "", "normal": "", "normal-space": "view", "behind": "", "distortion": 10.0,
                    "refraction": 1.0, "tint": (1.0, 1.0, 1.0)},
}


def parse(argv: list[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for effect, defaults in EFFECTS.items():
        command = commands.add_parser(effect.__name__)
        command.set_defaults(effect=effect)
        command.add_argument("input")
        command.add_argument("-o", "--output", required=True)
        command.add_argument("--shader-exact", action="store_true")
        for name, default in defaults.items():
            command.add_argument(f"--{name}", default=default,
                                 type=numbers if isinstance(default, tuple) else type(default))
    return parser.parse_args(argv)


def main(argv: list[str] | None = None) -> None:
    args = parse(argv)
    gpu = Gpu(args.shader_exact)
    gpu.save(args.effect(gpu, gpu.load(args.input), args), args.output)
    gpu.gl.release()


if __name__ == "__main__":
    main()
