// --fade, --mix-map and render regions, which every effect gets at once.
#include "tests/core/any_effect.h"

namespace core_fade_and_region {

using namespace limn;
using limn::test::constant;
using limn::test::for_every_effect;
using limn::test::Formula;
using limn::test::Keys;
using limn::test::save;
using limn::test::share_off;
using limn::test::Still;
using limn::test::TestPart;
using limn::test::values_of;
using limn::test::with;
using limn::test::with_vectors;
using limn::test::Workspace;

namespace {

constexpr int cell = 96;
const Keys facing_camera{{"normal-space", "'view'"}, {"hfov", "45"}};

/// Three discs against the sky, at depths 3, 10 and 30, with a Mist of 0, 0.5 and 1. Their edge pixels have the sky's
/// depth and mist.
std::filesystem::path save_discs(const Workspace& work) {
  const Formula shape = [](int x, int y) { return test::disc(cell / 2.0, cell / 2.0, 14)(x % cell, y); };
  const auto by_disc = [=](std::array<float, 3> values, float sky) -> Formula {
    return [=](int x, int y) { return shape(x, y) == 1 ? values[x / cell] : sky; };
  };
  const Formula grey = [=](int x, int y) { return 0.2f + 0.5f * shape(x, y); };
  TestPart part{{0, 0, 3 * cell, cell}, test::rgba({grey, grey, grey})};
  part.channels.insert(part.channels.end(), {{"Z", by_disc({3, 10, 30}, 1e10f)},
                                             {"Mist.Z", by_disc({0, 0.5f, 1}, 1)},
                                             {"id", by_disc({1, 2, 3}, 0)},
                                             {"shape.Y", shape},
                                             {"N.X", by_disc({0.6f, 0.6f, 0.6f}, 0)},
                                             {"N.Y", constant(0)},
                                             {"N.Z", by_disc({0.8f, 0.8f, 0.8f}, 0)}});
  save(work / "discs.exr", {with_vectors(part)});
  return work / "discs.exr";
}

/// How much of the effect each disc has kept.
std::array<double, 3> shares_kept(Still& still, const Keys& keys, const Keys& fading) {
  const Keys added = with(keys, {{"blend", "'over'"}});
  const Picture whole = still.draw(added), faded = still.draw(with(added, fading));
  std::array<double, 3> kept{}, all{};
  for (int i = 0; i < 3 * cell * cell; ++i) {
    const int x = i / cell, y = i % cell;
    const float plate = values_of(still.plate())(2, x, y);
    kept[x / cell] += std::abs(values_of(faded)(2, x, y) - plate);
    all[x / cell] += std::abs(values_of(whole)(2, x, y) - plate);
  }
  for (int disc = 0; disc < 3; ++disc) kept[disc] /= all[disc];
  return kept;
}

void check_shares(const std::array<double, 3>& kept, const std::array<double, 3>& expected) {
  for (int disc = 0; disc < 3; ++disc) CHECK(std::abs(kept[disc] - expected[disc]) < 0.03);
}

}  // namespace

TEST_CASE("every effect fades by the depth or the map of its own surface, and not by the sky's") {
  const Workspace work;
  Still still(save_discs(work), facing_camera);
  for_every_effect(0, {{"select", "'1-3'"}}, [&](const EffectType& type, const Keys& plain) {
    if (type.name == "over") return;  // What it changes is the sky.
    Keys keys = with(plain, {{"select", "'1-3'"}});
    check_shares(shares_kept(still, keys, {{"fade", "[5, 15]"}}), {1, 0.5, 0});
    check_shares(shares_kept(still, keys, {{"fade", "[15, 5]"}}), {0, 0.5, 1});
    check_shares(shares_kept(still, keys, {{"mix-map", "':Mist'"}}), {1, 0.5, 0});
    check_shares(shares_kept(still, keys, {{"mix-map", "':id'"}, {"mix-range", "[3, -1]"}}), {0.5, 0.75, 1});
    check_shares(shares_kept(still, keys, {{"objects", "[{select = 2, fade = [6, 22]}]"}}), {1, 0.75, 1});
  });
  for (const Keys& keys : std::vector<Keys>{{{"type", "'glow'"}, {"mask", "':shape'"}},
                                            {{"type", "'glow'"}, {"select", "'1-3'"}, {"scale", "1.4"}},
                                            {{"type", "'glow'"}, {"threshold", "0.4"}},
                                            {{"type", "'highlight'"}, {"mask", "':shape'"}, {"intensity", "0.6"}},
                                            {{"type", "'rim'"}, {"mask", "':shape'"}, {"width", "2"}},
                                            {{"type", "'sobel'"}},
                                            {{"type", "'edges'"}},
                                            {{"type", "'ink'"}}}) {
    INFO(test::spelled(keys));
    check_shares(shares_kept(still, keys, {{"fade", "[5, 15]"}}), {1, 0.5, 0});
  }
}

TEST_CASE("the border of a render region is no edge, and nothing is drawn past it") {
  // The two objects meet along a row, so the whole frame is the same in every column.
  const auto by_half = [](float top, float bottom) -> Formula {
    return [=](int, int y) { return y < 48 ? top : bottom; };
  };
  const Box frame{0, 0, 96, 96}, region{24, 8, 72, 88};
  TestPart whole{frame, test::rgba({by_half(0.2f, 0.8f), constant(0.5f), constant(0.5f), constant(1)})};
  whole.channels.insert(
      whole.channels.end(),
      {{"Z", by_half(9, 5)}, {"id", by_half(1, 2)}, {"N.X", constant(0)}, {"N.Y", constant(0)}, {"N.Z", constant(1)}});
  whole = with_vectors(whole);
  TestPart tile = whole, padded = whole;
  tile.data = region;
  tile.display = frame;
  for (auto& channel : padded.channels)
    channel.formula = [=, formula = channel.formula](int x, int y) {
      return region.contains(x, y) ? formula(x, y) : 0;
    };
  const Workspace work;
  save(work / "whole.exr", {whole});
  save(work / "tile.exr", {tile});
  save(work / "padded.exr", {padded});
  Still all(work / "whole.exr", facing_camera), stated(work / "tile.exr", with(facing_camera, {{"region", "true"}}));
  Still evident(work / "padded.exr", facing_camera);
  for_every_effect(0, {{"select", "2"}}, [&](const EffectType&, const Keys& keys) {
    const Picture picture = all.draw(keys);
    const auto expected = [&](int c, int x, int y) { return region.contains(x, y) ? values_of(picture)(c, x, y) : 0; };
    CHECK(share_off(stated.draw(keys), expected, 0.1f) == 0);
    CHECK(share_off(evident.draw(keys), expected, 0.1f) == 0);
  });
  CHECK(Still(work / "tile.exr").scene(0, {})->region.empty());
}

TEST_CASE("a rectangular object on transparency keeps its edge, unless --region says that it was cut") {
  const Box card{20, 10, 50, 40};
  const Formula shape = [=](int x, int y) { return card.contains(x, y) ? (y == card.y0 ? 0.5f : 1.0f) : 0.0f; };
  const Formula hard = [=](int x, int y) { return std::ceil(shape(x, y)); };
  const Workspace work;
  for (const auto& [name, alpha] : {std::pair("hard.exr", hard), std::pair("soft.exr", shape)}) {
    TestPart part{{0, 0, 64, 64}, test::rgba({alpha, alpha, alpha, alpha})};
    part.channels.insert(part.channels.end(), {{"id", hard}, {"Z", [=](int x, int y) { return 5 * hard(x, y); }}});
    save(work / name, {part});
    CHECK(values_of(Still(work / name).draw({{"type", "'outline'"}, {"select", "1"}}))(3, 18, 25) == 1);
  }
  CHECK((Still(work / "hard.exr", {{"region", "true"}}).scene(0, {})->region == card));
  CHECK((Still(work / "soft.exr", {{"region", "true"}}).scene(0, {})->region == Box{20, 0, 50, 40}));
}

}  // namespace core_fade_and_region
