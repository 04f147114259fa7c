"""What `limn tune` answers and refuses, without a browser."""
import json
import os
import shutil
import struct
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from urllib.parse import urlsplit

from PIL import ImageChops

from browser import LIMN, SOURCE
from tune_server import RENDERS, Server, pixels_of

STAGE, SHOT = RENDERS / "stage.0001.exr", RENDERS / "stage.####.exr"
BLUR = '[[effect]]\ntype = "blur"\n'
STACK = '[[effect]]\ntype = "ink"\n[[effect]]\ntype = "rim"\nselect = "Orb"\nstrength = %s\n' + BLUR


class ServerTest(unittest.TestCase):
    def setUp(self):
        self.work = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, *arguments, **options):
        return Server(self, self.work, "look.toml", *(arguments or [STAGE]), **options)

    def assertRunsAsShown(self, server, text, output, frame=1):
        answer = server.ask("picture", text=text, frame=frame)
        (self.work / "look.toml").write_text(text)
        server.run_in_shell(answer["run"])
        self.assertTrue(answer["image"].tobytes() == pixels_of(self.work / output), text)

    @unittest.skipUnless((Path(LIMN).parent / "../lib/limn/limn_shader.so").exists(), "the shader module was not built")
    def test_a_shader_has_sliders_and_is_read_again_when_an_include_changes(self):
        (self.work / "a.shader").write_text(
            'Shader "a" { Properties { _Gain ("How much", Range(0, 4)) = 1 } SubShader { Pass { CGPROGRAM\n'
            '#pragma vertex vert_img\n#pragma fragment frag\n#include "UnityCG.cginc"\n#include "a.cginc"\n'
            "float _Gain; float4 frag() : SV_Target { return float4(_Gain * COLOUR, 1); }\nENDCG } } }"
        )
        server, text = self.start(), '[[effect]]\ntype = "shader"\nfile = "a.shader"\n'
        answer = server.ask("picture", text=text, frame=1)
        self.assertIn("a.cginc", answer["steps"][0]["problem"])
        for colour, pixel in (("1, 0, 0", (255, 0, 0, 255)), ("0, 0, 1", (0, 0, 255, 255))):
            self.assertEqual(server.ask("disk", frame=1)["stamp"], answer["stamp"])
            (self.work / "a.cginc").write_text(f"#define COLOUR float3({colour})\n")
            self.assertNotEqual(server.ask("disk", frame=1)["stamp"], answer["stamp"])
            answer = server.ask("picture", text=text, frame=1)
            self.assertEqual(answer["image"].getpixel((0, 0)), pixel)
        gain = answer["steps"][0]["params"][0]
        shown = [gain[key] for key in ("name", "help", "control", "useful", "initial")]
        self.assertEqual(shown, ["uniforms._Gain", "How much", "number", [0, 4], "1"])

    def test_it_listens_on_the_loopback_alone_and_shares_no_port(self):
        server = self.start()
        self.assertRegex(server.address, r"^http://127\.0\.0\.1:\d+/[0-9a-f]{32}/$")
        self.assertNotEqual(self.start().path, server.path)
        tables = [path.read_text() for path in Path("/proc/net").glob("tcp*") if path.name in ("tcp", "tcp6")]
        rows = [line.split() for table in tables for line in table.splitlines()[1:]]
        listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{server.port:04X}")]
        self.assertEqual(listening, [f"0100007F:{server.port:04X}"])
        second = subprocess.run([LIMN, "tune", "look.toml", STAGE, "--no-open", "--port", str(server.port)],
                                cwd=self.work, capture_output=True, text=True, timeout=60)
        self.assertEqual((second.returncode, second.stdout), (3, ""))
        self.assertIn("in use", second.stderr)

    def test_only_the_token_from_its_own_page_gets_in(self):
        server = self.start()
        save, own = json.dumps({"text": BLUR, "from": "", "base": ""}), f"127.0.0.1:{server.port}"
        for path in ("/", "/tune.js", "/save", "/" + "0" * 32 + "/", server.path[:-2] + "/", "/x" + server.path):
            self.assertEqual(server.send("GET", path).status, 403, path)
            self.assertEqual(server.send("POST", path + "save", save.encode()).status, 403, path)
        for headers in ({"Host": f"other.invalid:{server.port}"}, {"Host": "127.0.0.1"}, {"Origin": "null"},
                        {"Origin": "http://other.invalid"}, {"Origin": f"http://{own}0"}):
            self.assertEqual(server.send("GET", server.path, **headers).status, 403, headers)
            self.assertEqual(server.send("POST", server.path + "save", save.encode(), **headers).status, 403, headers)
        self.assertEqual(os.listdir(self.work), [])
        self.assertEqual(server.send("POST", server.path + "save", save, Origin=f"http://{own}").status, 200)
        self.assertEqual((self.work / "look.toml").read_text(), BLUR)
        page = server.send("GET", server.path, Host=f"localhost:{server.port}")
        self.assertIn("default-src 'self'", page.getheader("Content-Security-Policy"))
        for name in ("look.toml", "../look.toml"):
            self.assertEqual(server.send("GET", server.path + name).status, 404)

    def test_requests_are_limited_and_a_bad_one_does_no_harm(self):
        server = self.start()
        edit = server.path + "edit"
        self.assertEqual(server.send("POST", edit, b" " * (5 << 20)).status, 413)
        self.assertEqual(server.send("POST", edit, Transfer_Encoding="chunked").status, 411)
        self.assertEqual(server.send("POST", edit, Content_Encoding="gzip").status, 400)
        self.assertIn("limit", server.ask("edit", text="#" * (2 << 20), edits=[])["error"])
        for body in ("", "[" * 100000, '{"text": 1}', '{"text": "", "frame": 1e99}'):
            self.assertIn(b'"error"', server.send("POST", server.path + "picture", body).data)
        piped = server.ask("picture", text=BLUR + 'mask = "-"', frame=1)
        self.assertIn("plain file", piped["steps"][0]["problem"])
        self.assertIn("image", server.ask("picture", text=BLUR, frame=1))

    def test_the_browser_is_given_an_address_that_works_once(self):
        opener = self.work / "xdg-open"
        opener.write_text('#!/bin/sh\necho "$1" > given.part && mv given.part given\n')
        opener.chmod(0o755)
        server = self.start(opens=True, env={"PATH": f"{self.work}:{os.environ['PATH']}"})
        deadline = time.monotonic() + 30
        while not (self.work / "given").exists() and time.monotonic() < deadline:
            time.sleep(0.02)
        path = urlsplit((self.work / "given").read_text().strip()).path
        self.assertNotEqual(path, server.path)
        self.assertEqual(server.send("GET", path).getheader("Location"), server.address)
        self.assertEqual(server.send("GET", path).status, 403)

    def test_it_will_not_start_on_the_wrong_files(self):
        for arguments, status, phrase in (([STAGE, "look.toml"], 2, "stage.0001.exr"),
                                          (["look.toml", "-"], 2, "plain")):
            outcome = subprocess.run([LIMN, "tune", *arguments, "--no-open"], cwd=self.work, capture_output=True,
                                     text=True, timeout=60)
            self.assertEqual((outcome.returncode, outcome.stdout), (status, ""))
            self.assertIn(phrase, outcome.stderr)

    def test_save_replaces_only_what_the_page_has_seen_with_a_sound_recipe(self):
        server, recipe = self.start(), self.work / "look.toml"
        recipe.write_text(BLUR + "mix = 0.2\n")
        answer = server.ask("save", **{"from": BLUR}, base=BLUR, text=BLUR + "mix = 0.7\n")
        self.assertEqual([(one["mine"], one["theirs"]) for one in answer["conflicts"]], [("0.7", "0.2")])
        theirs = recipe.read_text()
        for text in ("", "[[effect", BLUR + "mix = 2", '[[effect]]\ntype = "rim"'):
            self.assertIn("error", server.ask("save", **{"from": theirs}, base=theirs, text=text, reopens=True))
        self.assertEqual(recipe.read_text(), theirs)

    def test_work_is_kept_privately_by_the_real_path_and_only_while_it_is_unsaved(self):
        def sync(server, verb="sync", old="", text=""):
            return server.ask(verb, **{"from": old}, base="", text=text)
        (self.work / "link").symlink_to(".")
        sync(self.start(), text=BLUR)
        drafts = self.work / "state/limn/drafts"
        self.assertEqual((drafts.stat().st_mode & 0o777, len(os.listdir(drafts))), (0o700, 1))
        self.assertEqual(sync(Server(self, self.work, "other.toml", STAGE))["text"], "")
        linked = Server(self, self.work, "link/look.toml", STAGE)
        self.assertEqual(sync(linked)["text"], BLUR)
        sync(linked, "save", BLUR, BLUR)
        self.assertEqual(os.listdir(drafts), [])

        homeless = Server(self, self.work, "new.toml", STAGE, env={"XDG_STATE_HOME": str(self.work / "look.toml")})
        self.assertIn("cannot keep your work", sync(homeless, text=BLUR)["problem"])
        self.assertEqual(sync(homeless, old=BLUR, text=BLUR)["text"], BLUR)

    def test_every_shipped_look_has_the_pixels_of_its_run_line(self):
        server = self.start()
        looks = json.loads(server.send("GET", server.path + "looks.json").data)
        self.assertEqual(len(looks), len(list((SOURCE / "examples/looks").rglob("*.toml"))))
        server.ask("survey", text="", frame=1)  # Passes that no effect asked for must change nothing.
        for look in looks:
            self.assertRunsAsShown(server, look["text"], "out/look.png")

    def test_so_do_alpha_flags_awkward_names_and_keys_on_a_still(self):
        shutil.copy(RENDERS / "transparent.exr", self.work / "it's $a `b`.exr")
        server = self.start("it's $a `b`.exr", "--input-colorspace", "srgb", "--strict", "--frames", "1-3")
        glow = '[[effect]]\ntype = "glow"\nselect = "*"\n'
        self.assertRunsAsShown(server, glow, "out/look.png")
        self.assertRunsAsShown(server, glow + "[output]\ndither = true\nexposure = 1", "out/look.png")
        self.assertRunsAsShown(server, glow + "shader-exact = true", "out/look.png")
        self.assertRunsAsShown(server, glow + "strength = { 1 = 0, 3 = 2 }", "out/look.0002.png", frame=2)
        self.assertRegex(server.ask("picture", text=glow + "[output]\nelements = true", frame=1)["run"], r"\.exr$")

    def test_only_the_changed_step_and_those_after_it_are_drawn(self):
        server = self.start()
        drawn = [server.ask("picture", text=STACK % strength, frame=1, muted=muted)["drawn"]
                 for strength, muted in ((1, []), (2, []), (2, []), (2, [2]), (2, [0]))]
        self.assertEqual(drawn, [[0, 1, 2], [1, 2], [], [], [1, 2]])
        dragged = [server.ask("picture", text=STACK % strength, frame=1)["drawn"] for strength in (3, 4, 5, 6)]
        self.assertEqual(dragged[2:], [[1, 2], [1, 2]])
        self.assertRunsAsShown(server, STACK % 6 + "mix = 0.5", "out/look.png")

    def test_what_is_kept_between_drawings_never_shows(self):
        server = self.start()
        look = '[[effect]]\ntype = "rim"\n%s\n[[effect]]\ntype = "ink"\n%s\n'
        orb, suzanne = 'select = "Orb"', 'select = "Suzanne"'
        for rim, ink in ((orb, ""), (orb + "\nstrength = 3", "width = 3"), (suzanne, "crease-angle = 15"),
                         (suzanne + "\nspread = 4", 'sources = "silhouette"\n' + orb),
                         (suzanne + "\nwidth = 5", 'sources = "silhouette"\n' + suzanne), (orb, "depth-step = 0.2"),
                         (orb, 'sources = "folds"'), (orb, "wrap = true")):
            self.assertRunsAsShown(server, look % (rim, ink), "out/look.png")

    def test_a_small_change_comes_as_a_patch_to_the_picture_that_is_held(self):
        server = self.start()
        first = server.ask("picture", text=STACK % 1, frame=1)
        second = server.ask("picture", text=STACK % 2, frame=1, held=first["serial"])
        pixels, patch = bytearray(first["image"].tobytes()), second["patch"]
        self.assertLess(len(patch), len(pixels) / 4)
        while patch:
            offset, length = struct.unpack_from("<II", patch)
            pixels[offset:offset + length], patch = patch[8:8 + length], patch[8 + length:]
        whole = server.ask("picture", text=STACK % 2, frame=1, held=first["serial"])["image"].tobytes()
        self.assertTrue(first["image"].tobytes() != whole == pixels)

    def test_a_style_colours_its_own_objects_in_every_effect_that_has_styles(self):
        server, far_from_orb = self.start(), (230, 0, 480, 270)
        for effect in server.ask("start")["effects"]:
            color = next((param["name"] for param in effect["objects"] if param["control"] == "color"), None)
            if not color:
                continue
            text = f'[[effect]]\ntype = "{effect["type"]}"\n'
            text += 'select = ["Orb", "Suzanne"]\n' * effect["needsSelection"] + "refraction = 0\n" * (color == "tint")
            plain, styled = (server.ask("picture", text=text + more, frame=1)["image"].convert("RGB") for more in (
                "", f'objects = [{{ select = "Orb", restyle = true, {color} = "#0f0" }}]'))
            change = ImageChops.difference(plain, styled)
            with self.subTest(effect["type"]):
                self.assertGreater(max(high for _, high in change.getextrema()), 20)
                self.assertLessEqual(max(high for _, high in change.crop(far_from_orb).getextrema()), 1)

    def test_frames_are_held_within_the_budget(self):
        for flags, held in (([], 3), (["--memory", "1M"], 1)):
            server = self.start(SHOT, *flags)
            answers = [server.ask("picture", text=STACK % 1, frame=frame) for frame in (1, 2, 3, 1)]
            self.assertEqual(answers[-1]["framesHeld"], held)
            self.assertEqual(answers[-1]["drawn"], [] if held == 3 else [0, 1, 2])
            self.assertEqual(answers[-1]["image"], answers[0]["image"])

    def test_an_effect_that_lacks_its_passes_says_why(self):
        subprocess.run([LIMN, "blur", STAGE, "-o", self.work / "flat.png"], check=True)
        server = self.start("flat.png")
        self.assertIn("needs an ID, depth or normal pass", server.ask("survey", text="", frame=1)["unfit"]["ink"])
        answer = server.ask("picture", text=BLUR + '[[effect]]\ntype = "ink"', frame=1)
        self.assertEqual([bool(step["problem"]) for step in answer["steps"]], [False, True])
        self.assertNotIn("image", answer)


if __name__ == "__main__":
    unittest.main()
