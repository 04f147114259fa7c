// Fog, panes, hair, grass, blur and motion, on real renders.
#include <doctest/doctest.h>

#include "tests/cli/ink_frames.h"
#include "tests/cli/pass_files.h"
#include "tests/support/scene.h"

namespace cli_whole_scenes {

using namespace limn::test;

namespace {

std::string frame(const std::string& name) { return source_file("bench/frames/" + name + ".exr"); }

Image alone(const Workspace& work, const Words& words) { return drawn_by(work, words + Words{"--isolate"}); }

float most_in(const Image& image, const Box& box, const std::string& channel = "A") {
  float most = 0;
  for (int y = box.y0; y < box.y1; ++y) {
    for (int x = box.x0; x < box.x1; ++x) most = std::max(most, image(channel, x, y));
  }
  return most;
}

const Box faint_against_sky{36, 40, 170, 55}, faint_top{60, 28, 150, 40}, dense_top{230, 28, 330, 40};
const Box lawn{0, 300, 60, 360};

}  // namespace

TEST_CASE("a pane has lines at its border alone, as strong as it is, and they stay crisp") {
  const Workspace work;
  for (const Words& effect :
       {Words{"ink", "--width", "3"}, Words{"outline", "--select", "Faint", "--select", "Dense"}, Words{"edges"}}) {
    INFO(effect[0]);
    const Image drawn = alone(work, effect + Words{frame("panes")});
    CHECK(most_in(drawn, faint_against_sky) == 0);
    if (effect[0] == "edges") continue;
    CHECK(most_in(drawn, faint_top) == doctest::Approx(0.3).epsilon(0.02));
    CHECK(most_in(drawn, dense_top) == doctest::Approx(0.7).epsilon(0.02));
    CHECK(sum_in(drawn, "A", dense_top) == doctest::Approx(0.7 * 3 * dense_top.width()).epsilon(0.05));
  }
}

TEST_CASE("a surface that is dithered away, as in a game engine, is not filled with lines") {
  const Workspace work;
  const auto is_hit = [](int x, int y) { return x >= 30 && x < 110 && (x + y) % 2 == 0; };
  save(work / "a.exr", {{{0, 0, 140, 96},
                         {{"Y", constant(1)},
                          {"Z", [=](int x, int y) { return is_hit(x, y) ? 4.0f : 6.0f; }},
                          {"id", [=](int x, int y) { return is_hit(x, y) ? 2.0f : 1.0f; }}}}});
  CHECK(most_in(alone(work, {"ink", "a.exr"}), {45, 10, 95, 86}) < 0.01);
}

TEST_CASE("a veil that the depth shows does not hide the outline of what is behind it") {
  const Workspace work;
  const auto veil = [](int x, int y) { return x >= 64 && x < 124 && y >= 4 && y < 124 ? 0.25f : 0.0f; };
  const auto id = [](const char* name) { return constant(bits(limn::cryptomatte_id(name))); };
  TestPart part{ink_frame, rgba({constant(0), constant(0), constant(0), constant(1)})};
  part.channels.push_back({"Z", [&](int x, int y) { return in_disc(x, y) ? 10.0f : veil(x, y) > 0 ? 5.0f : 1e10f; }});
  part.channels.push_back({"things00.r", id("Ball")});
  part.channels.push_back({"things00.g", [&](int x, int y) { return in_disc(x, y) ? 1 - veil(x, y) : 0; }});
  part.channels.push_back({"things00.b", id("Veil")});
  part.channels.push_back({"things00.a", veil});
  declare_cryptomatte(part, "things", "manifest", manifest_of({"Ball", "Veil"}));
  save(work / "in.exr", {part});
  const Image band = alone(work, {"outline", "in.exr", "--select", "Ball"});
  const double in_the_open = sum_in(band, "A", {0, 0, 50, 128}), behind = sum_in(band, "A", {78, 0, 128, 128});
  CHECK(in_the_open > 250);
  CHECK(behind / in_the_open == doctest::Approx(0.75).epsilon(0.03));
}

TEST_CASE("either rim of a box behind a dense pane stays at its edge") {
  const Workspace work;
  for (const Words& kind : {Words{"--width", "4"}, Words{"--downsample", "1"}}) {
    const Image lit = alone(work, Words{"rim", frame("panes"), "--select", "Box"} + kind);
    CHECK(most_in(lit, {240, 95, 295, 140}, "B") < 0.01);
    CHECK(most_in(lit, {212, 100, 222, 130}, "B") > 0.2);
  }
}

TEST_CASE("fog fades lines by as much as it hides, and a shadow catcher has none") {
  const Workspace work;
  const Image clear = alone(work, {"ink", frame("walk.3")}), foggy = alone(work, {"ink", frame("fog")});
  const Box far_tree{185, 45, 230, 95}, face{120, 170, 180, 215};
  CHECK(sum_in(foggy, "A", far_tree) / sum_in(clear, "A", far_tree) == doctest::Approx(0.25).epsilon(0.1));
  CHECK(sum_in(foggy, "A", face) / sum_in(clear, "A", face) == doctest::Approx(1).epsilon(0.15));
  const Image caught = alone(work, {"ink", frame("catcher")});
  CHECK(most_in(caught, {0, 90, 60, 216}) == 0);
  CHECK(most_in(caught, {60, 90, 80, 120}) == 1);
}

TEST_CASE("what is excluded, or has no width, has no lines, though the ground behind it has") {
  const Workspace work;
  for (const char* effect : {"ink", "edges"}) {
    const double all = sum_in(alone(work, {effect, frame("walk.3")}), "A", lawn);
    CHECK(sum_in(alone(work, {effect, frame("walk.3"), "--exclude", "Grass"}), "A", lawn) < 0.04 * all);
    CHECK(sum_in(alone(work, {effect, frame("walk.3"), "--select", "Ground"}), "A", lawn) > 0.5 * all);
  }
  work.write("look.toml",
             "[[effect]]\ntype = 'ink'\nisolate = true\nobjects = [{ select = '*' }, { select = 'Grass', width = 0 }]");
  CHECK(sum_in(drawn_by(work, {"run", "look.toml", frame("walk.3")}), "A", lawn) < 20);
}

TEST_CASE("what stands on an excluded floor keeps its whole contour") {
  const Workspace work;
  const Box foot{100, 146, 135, 158};
  const double all = sum_in(alone(work, {"ink", frame("panes")}), "A", foot);
  CHECK(all > 30);
  CHECK(sum_in(alone(work, {"ink", frame("panes"), "--exclude", "Floor"}), "A", foot) ==
        doctest::Approx(all).epsilon(0.02));
}

TEST_CASE("crowding thins the grass and spares the figure, and detail may be given to the hair alone") {
  const Workspace work;
  const Words ink{"ink", frame("walk.3")};
  const Image plain = alone(work, ink), thinned = alone(work, ink + Words{"--crowding"});
  const Box lamp{12, 158, 45, 185}, strands{205, 120, 245, 200};
  CHECK(sum_in(thinned, "A", lawn) < 0.4 * sum_in(plain, "A", lawn));
  CHECK(sum_in(thinned, "A", lamp) > 0.85 * sum_in(plain, "A", lamp));
  work.write("look.toml",
             "[[effect]]\ntype = 'ink'\nisolate = true\nobjects = [{ select = '*' }, { select = 'Hair', detail = 6 }]");
  const Image merged = drawn_by(work, {"run", "look.toml", frame("walk.3")});
  CHECK(sum_in(merged, "A", strands) < 0.6 * sum_in(plain, "A", strands));
  CHECK(sum_in(merged, "A", lawn) == doctest::Approx(sum_in(plain, "A", lawn)));
}

TEST_CASE("under real defocus and motion blur, lines and outlines are soft, and keep their ink") {
  const Workspace work;
  const Box animal{270, 230, 544, 500};
  for (const Words& effect : {Words{"ink", "--sources", "objects"}, Words{"outline", "--width", "2"}}) {
    const Words words = effect + Words{"--select", "Animal"};
    const Image sharp = alone(work, words + Words{frame("figure")}),
                soft = alone(work, words + Words{frame("figure_defocus")});
    CHECK(most_in(sharp, animal) == 1);
    CHECK(most_in(soft, animal) < 0.55);
    for (const Image* blurred : {&soft, &sharp})
      CHECK(blurred->sum("A") == doctest::Approx(sharp.sum("A")).epsilon(0.2));
    CHECK(alone(work, words + Words{frame("figure_motion")}).sum("A") == doctest::Approx(sharp.sum("A")).epsilon(0.3));
  }
}

TEST_CASE("a line round a lamp is as dark as one round a dim disc") {
  const Workspace work;
  const Formula cover = disc(64, 64, 40);
  save(work / "mask.exr", {{ink_frame, {{"Y", cover}}}});
  const auto darkness = [&](float brightness) {
    const Formula lit = [&](int x, int y) { return 1 + (brightness - 1) * cover(x, y); };
    save(work / "in.exr", {{ink_frame, rgba({lit, lit, lit})}});
    const Image drawn = drawn_by(work, {"ink", "in.exr", "--mask", "mask.exr", "--width", "1.5"});
    double sum = 0;
    for (int i = 0; i < ink_frame.area(); ++i) sum += std::max(1 - drawn("G", i % 128, i / 128), 0.0f);
    return sum;
  };
  CHECK(darkness(40) == doctest::Approx(darkness(1)).epsilon(0.06));
}

TEST_CASE("steady lines keep their ink, do not depend on the chunk, and need vectors") {
  const Workspace work;
  const Words steady{"ink", frame("walk.#"), "--steady", "2", "--isolate"};
  work.ok(steady + Words{"-o", "all.#.exr"});
  work.ok(steady + Words{"--frames", "3", "-o", "one.#.exr"});
  CHECK(work.read("all.3.exr") == work.read("one.3.exr"));
  const Image calm = load(work / "all.3.exr"), plain = alone(work, {"ink", frame("walk.3")});
  CHECK(calm.sum("A") == doctest::Approx(plain.sum("A")).epsilon(0.05));
  CHECK(largest_difference(calm, plain) > 0.5);
  CHECK(largest_difference(alone(work, {"ink", frame("walk.3"), "--steady", "2"}), plain) == 0);
  work.fails({"ink", frame("fog"), "--steady", "1", "-o", "x.exr"}, 3, {"--steady", "vector"});
}

TEST_CASE("a --memory that cannot hold a steadied frame's neighbours is refused, with the size that can") {
  const Workspace work;
  const Words steady{"ink", frame("walk.#"), "--steady", "2", "--frames", "3"}, shot{"-o", "out.#.exr"};
  for (const Words& more : {shot, shot + Words{"--dry-run"}, Words{"--wedge", "width=1,2", "-o", "sheet.png"}})
    work.fails(steady + more + Words{"--memory", "100M"}, 2, {"--steady", "3 frames", "--memory 119M"});
  CHECK(work.list(".").empty());
  work.ok(steady + shot + Words{"--memory", "119M"});
  work.ok({"ink", frame("walk.3"), "--steady", "2", "--memory", "1M", "-o", "still.exr"});
  for (const std::string name : {"bad.1.exr", "bad.2.exr"}) work.write(name, "junk");
  CHECK(work.limn({"ink", "bad.#.exr", "--steady", "1", "--memory", "1M", "-o", "x.#.exr"}).says("bad.1.exr"));
}

TEST_CASE("the outline of hair stays off a lamp in front of it") {
  const Workspace work;
  const std::string meadow = source_file("examples/renders/meadow.exr");
  work.ok({"matte", meadow, "--select", "Hair", "-o", "hair.exr"});
  for (const Words& hair : {Words{"--select", "Hair"}, Words{"--mask", "hair.exr"}}) {
    const Image band = alone(work, Words{"outline", meadow, "--width", "8"} + hair);
    CHECK(most_in(band, {200, 167, 208, 180}) == 0);
    CHECK(most_in(band, {196, 152, 204, 160}) == 1);
  }
}

TEST_CASE("index 0 has an outline and a silhouette as any other has, with and without alpha") {
  const Workspace work;
  for (const float corner_alpha : {1.0f, 0.0f}) {
    const auto draw_as = [&](int index, const Words& effect) {
      TestPart part{ink_frame, rgba({constant(0), constant(0), constant(0),
                                     [=](int x, int y) { return x + y < 4 ? corner_alpha : 1; }})};
      part.channels.push_back({"Z", [](int x, int y) { return in_disc(x, y) ? 5.0f : 10.0f; }});
      part.channels.push_back({"id", [=](int x, int y) { return static_cast<float>(in_disc(x, y) ? index : 3); }});
      save(work / "in.exr", {part});
      return alone(work, effect + Words{"in.exr", "--select", std::to_string(index)});
    };
    for (const Words& effect : {Words{"outline"}, Words{"ink", "--sources", "silhouette"}}) {
      const Image zero = draw_as(0, effect);
      CHECK(zero.sum("A") > 200);
      CHECK(largest_difference(zero, draw_as(1, effect)) < 1e-3);
    }
  }
}

TEST_CASE("with nothing in front, an outline is the same without occlusion, whatever else it needs depth for") {
  const Workspace work;
  save(work / "in.exr", {halves()});
  for (const Words& more : {Words{}, Words{"--fade", "5,15"}, Words{"--world-width", "0.2", "--hfov", "40"}}) {
    const Words outline = Words{"outline", "in.exr", "--select", "1-2", "--merge"} + more;
    const Image band = alone(work, outline);
    CHECK(band.sum("A") > 300);
    CHECK(largest_difference(alone(work, outline + Words{"--no-occlusion"}), band) == 0);
  }
}

TEST_CASE("a stock Cycles frame draws no warning") {
  CHECK(Workspace().ok({"ink", source_file("examples/renders/meadow.exr"), "-o", "out.png"}).err.empty());
}

}  // namespace cli_whole_scenes
