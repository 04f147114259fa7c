#include "tests/cli/pass_files.h"

namespace cli_discovery {

using namespace limn;
using namespace limn::test;

namespace {

const Words plain = layer("", "RGBA");

/// Each pass that is found in a.exr, as KIND=FIRST-CHANNEL, with the part's number in front if that is not 0.
std::string found(const Workspace& work, const Words& flags = {}) {
  const auto passes = inspect(work, Words{"a.exr"} + flags).at("passes");
  std::string text;
  for (const std::string kind : {"beauty", "depth", "normal", "id", "albedo"}) {
    if (!passes.contains(kind)) continue;
    const std::string part = passes[kind]["part"] != 0 ? passes[kind]["part"].dump() + ":" : "";
    text += (text.empty() ? "" : " ") + kind + "=" + part + passes[kind]["channels"][0].get<std::string>();
  }
  return text;
}

std::string found_in(const std::vector<TestPart>& parts, const Words& flags = {}) {
  const Workspace work;
  save(work / "a.exr", parts);
  return found(work, flags);
}

std::string found_among(const Words& channels, const Words& flags = {}) {
  return found_in({named_part(channels)}, flags);
}

Words view_layer(const std::string& name) { return layer(name + ".Combined.", "RGBA") + Words{name + ".Depth.Z"}; }

}  // namespace

TEST_CASE("each renderer's default names are found") {
  CHECK(found_among(view_layer("V L") + layer("V L.Normal.", "XYZ") + layer("V L.DiffCol.", "RGB") +
                    Words{"V L.IndexOB.X"}) ==
        "beauty=V L.Combined.R depth=V L.Depth.Z normal=V L.Normal.X id=V L.IndexOB.X albedo=V L.DiffCol.R");
  CHECK(found_among(layer("Image.", "RGBA") + Words{"Depth.V"}) == "beauty=Image.R depth=Depth.V");
  CHECK(found_among(plain + layer("N.", "RGB") + layer("albedo.", "RGB") + Words{"Z", "ID"}) ==
        "beauty=R depth=Z normal=N.R id=ID albedo=albedo.R");
  CHECK(found_among(layer("Ci.", "rgb") + layer("__depth.", "rgb") + layer("__Nworld.", "xyz")) ==
        "beauty=Ci.r depth=__depth.r normal=__Nworld.x");
  CHECK(found_among(plain + layer("Ng.", "xyz") + layer("N.", "xyz") +
                    Words{"depth.depth", "primid.id", "element.id"}) == "beauty=R depth=depth.depth normal=N.x");
  CHECK(found_among(plain + layer("OctTangentNormal.", "RGB") + layer("OctShadingNormal.", "RGB") +
                    Words{"Z-Depth.Y"}) == "beauty=R depth=Z-Depth.Y normal=OctShadingNormal.R");
  CHECK(found_among(plain + layer("FinalImageMovieRenderQueue_WorldDepth.", "RGBA")) ==
        "beauty=R depth=FinalImageMovieRenderQueue_WorldDepth.R");
  CHECK(found_among(layer("", "RGB") + layer("nn.", "XYZ") + Words{"dd.y.T", "shape.I"}) ==
        "beauty=R depth=dd.y.T normal=nn.X id=shape.I");
  CHECK(found_among(plain + layer("P.", "XYZ") + layer("N.", "XYZ") + layer("Ns.", "XYZ") + Words{"dzdx"}) ==
        "beauty=R depth=P.Z normal=Ns.X");
  CHECK(found_among(plain + layer("character.", "RGBAZ") + Words{"depth.Z", "other.id"}) ==
        "beauty=R depth=depth.Z id=other.id");
  CHECK(found_among({"rgba.red", "rgba.green", "rgba.blue", "Z_DEPTH.z", "Object_ID.r"}) ==
        "beauty=rgba.red depth=Z_DEPTH.z id=Object_ID.r");
  CHECK(found_among({"Y"}) == "beauty=Y");
}

TEST_CASE("diffuse is albedo in V-Ray's files, and lighting in others") {
  const Words channels = plain + layer("diffuse.", "RGB");
  CHECK(found_among(channels) == "beauty=R");
  CHECK(found_in({named_part(channels, "", {text_attribute("vrayInfo/version", "3")})}) == "beauty=R albedo=diffuse.R");
}

TEST_CASE("decoys never win") {
  CHECK(found_among(layer("V.Combined.", "RGBA") + layer("V.Denoising Normal.", "XYZ") +
                    Words{"V.Mist.Z", "V.Denoising Depth.Z"}) == "beauty=V.Combined.R");
  CHECK(found_among(plain + layer("N.", "XYZ") + layer("P.", "XYZ") + layer("character.", "RGBZ")) ==
        "beauty=R normal=N.X");
  CHECK(found_among(layer("crypto_object.", "RGBA") + layer("crypto_object00.", "RGBA")).empty());
  CHECK(found_among(layer("things.", "RGB") + layer("things00.", "RGBA")).empty());
  CHECK(found_among(plain + layer("ActorHitProxyMask01.", "RGBA")).empty());
}

TEST_CASE("an alpha that stands apart joins the beauty") {
  const Workspace work;
  save(work / "a.exr", {named_part(layer("Ci.", "rgb") + Words{"a", "z"})});
  CHECK(inspect(work, {"a.exr"})["passes"]["beauty"]["channels"].get<Words>() == Words{"Ci.r", "Ci.g", "Ci.b", "a"});
}

TEST_CASE("a layer's name may be in its part's name alone") {
  CHECK(found_in({named_part({"Y"}, "Depth"), named_part(plain, "rgba"), named_part(layer("", "XYZ"), "Normal")}) ==
        "beauty=1:R depth=Y normal=2:X");
  CHECK(found_in({named_part(plain, "rgba.main"), named_part({"Z", "ZBack"}, "depth.main")}) == "beauty=R depth=1:Z");
  CHECK(found_in({named_part(layer("V.Combined.", "RGBA"), "V.Combined"),
                  named_part({"V.Object Index.X"}, "V.Object Index")}) == "beauty=V.Combined.R id=1:V.Object Index.X");
  CHECK(found_in({named_part(plain, "C"), named_part(layer("", "RGBZ"), "reflection")}) == "beauty=R");
}

TEST_CASE("tiled files are read" * doctest::skip(lacks_oiiotool())) {
  const Workspace work;
  save(work / "flat.exr", {{{-3, -2, 40, 30}, {{"Y", noise(1), SampleType::half}, {"Z", noise(2)}}}});
  REQUIRE(work.shell("oiiotool flat.exr --tile 16 16 -o a.exr").status == 0);
  CHECK(found(work) == "beauty=Y depth=Z");
  CHECK(covered(work, {"a.exr", "--mask", ":Z"}) == load(work / "flat.exr").sum("Z"));
}

TEST_CASE("the first view layer is used, with a warning that names the others") {
  const Workspace work;
  save(work / "a.exr", {named_part(view_layer("Main Layer") + view_layer("Set") + view_layer("Set.001"))});
  CHECK(work.ok({"inspect", "a.exr"}).says("'Main Layer', not Set.001, Set; choose with --view-layer"));
  CHECK(work.ok({"inspect", "a.exr", "--view-layer", "set"}).err.empty());
  CHECK(found(work, {"--view-layer", "Set"}) == "beauty=Set.Combined.R depth=Set.Depth.Z");
  CHECK(found(work, {"--beauty", ":Set.001.Combined"}) == "beauty=Set.001.Combined.R depth=Set.001.Depth.Z");
  work.fails({"blur", "a.exr", "-o", "b.exr", "--view-layer", "Sky"}, 3, {"a.exr", "--view-layer", "Main Layer"});
}

TEST_CASE("a composite or a plain beauty borrows a view layer's passes") {
  const Words composited = layer("Composite.Combined.", "RGBA") + view_layer("V");
  CHECK(found_among(composited) == "beauty=Composite.Combined.R depth=V.Depth.Z");
  CHECK(found_among(composited, {"--depth", ":Depth"}) == "beauty=Composite.Combined.R depth=V.Depth.Z");
  CHECK(found_among(plain + view_layer("V")) == "beauty=R depth=V.Depth.Z");
  CHECK(found_among(plain + view_layer("V") + Words{"Z"}) == "beauty=R depth=Z");
  CHECK(found_among(plain + view_layer("V") + Words{"Z"}, {"--view-layer", "V"}) ==
        "beauty=V.Combined.R depth=V.Depth.Z");
}

TEST_CASE("every pass comes from one eye") {
  const auto eye = [](const Words& channels, const std::string& name, const std::string& view) {
    return named_part(channels, name + "_" + view, {text_attribute("view", view)});
  };
  const std::vector parts{eye(plain, "rgba", "right"), eye({"Z"}, "depth", "left"), eye(plain, "rgba", "left"),
                          eye({"Z"}, "depth", "right")};
  CHECK(found_in(parts) == "beauty=R depth=3:Z");
  CHECK(found_in(parts, {"--view-layer", "left"}) == "beauty=2:R depth=1:Z");

  const std::vector one_part{
      named_part(plain + layer("left.", "RGBA") + Words{"depth.Z", "left.depth.Z", "own.u", "own.left.u"}, "",
                 {{"multiView", "stringvector", "", {"right", "left"}}})};
  CHECK(found_in(one_part) == "beauty=R depth=depth.Z");
  CHECK(found_in(one_part, {"--view-layer", "left"}) == "beauty=left.R depth=left.depth.Z");
  CHECK(found_in(one_part, {"--view-layer", "left", "--depth", ":own.u", "--id", ":A"}) ==
        "beauty=left.R depth=own.left.u id=left.A");
}

TEST_CASE("lights named for their side are not eyes") {
  const Workspace work;
  save(work / "a.exr", {named_part(plain, "C"), named_part(plain, "key_left"), named_part(plain, "key_right")});
  CHECK(inspect(work, {"a.exr"})["views"].empty());
}

TEST_CASE("a doubtful choice is named, with the flag that changes it") {
  const Workspace work;
  save(work / "a.exr", {named_part(layer("", "RGB"), "one"), named_part(plain, "two"), named_part({"Z"}, "three")});
  CHECK(work.ok({"inspect", "a.exr"}).says("'one' as the beauty pass, not two; choose with --beauty :LAYER"));
  CHECK(found(work, {"--beauty", ":two"}) == "beauty=1:R depth=2:Z");
  save(work / "b.exr", {named_part(plain + layer("N.", "XYZ"))});
  CHECK(work.ok({"inspect", "a.exr", "--depth", "b.exr"})
            .says("'RGBA' as the depth pass; choose with --depth FILE:LAYER"));
}

TEST_CASE("a source is a file, a layer, a part or a channel") {
  const Workspace work;
  save(work / "a.exr", {named_part(plain + layer("P.", "XYZ") + layer("mine.", "RGB") + Words{"Z"})});
  save(work / "b.exr", {named_part(layer("", "RGB"))});
  CHECK(found(work, {"--depth", ":MINE"}) == "beauty=R depth=mine.R");
  CHECK(found(work, {"--depth", ":mine.G"}) == "beauty=R depth=mine.G");
  CHECK(found(work, {"--depth", ":P"}) == "beauty=R depth=P.Z");
  CHECK(found(work, {"--depth", "b.exr:B", "--normal", "b.exr"}) == "beauty=R depth=B normal=R");
  work.fails({"edges", "a.exr", "-o", "c.exr", "--depth", ":mien"}, 3, {"a.exr", "--depth", "mine"});
  work.fails({"edges", "a.exr", "-o", "c.exr", "--normal", ":Z"}, 3, {"a.exr", "--normal", "three channels"});
  save(work / "big.exr", {{{0, 0, 32, 16}, {{"Z", constant(1)}}}});
  work.fails({"edges", "a.exr", "-o", "c.exr", "--depth", "big.exr"}, 3, {"big.exr", "32x16", "16x8"});
  work.fails({"blur", "big.exr", "-o", "c.exr"}, 3, {"big.exr", "--beauty"});
  CHECK_FALSE(work.has("c.exr"));
}

TEST_CASE("deep and luminance-chroma files are refused by name" * doctest::skip(lacks_oiiotool())) {
  const Workspace work;
  save(work / "a.exr", {named_part(plain + Words{"Z"})});
  REQUIRE(work.shell("oiiotool a.exr --deepen -o deep.exr").status == 0);
  work.fails({"blur", "deep.exr", "-o", "b.exr"}, 3, {"deep.exr", "deep images", "--flatten"});

  save(work / "chroma.exr", {named_part({"Y", "RY", "BY"})});
  work.fails({"blur", "chroma.exr", "-o", "b.exr"}, 3, {"chroma.exr", "luminance-chroma"});
  std::string bytes = work.read("chroma.exr");
  const std::size_t sampling = bytes.find(std::string("RY\0", 3)) + 11;  // After the name, the type and the flags.
  bytes[sampling] = bytes[sampling + 4] = 2;
  work.write("chroma.exr", bytes);
  work.fails({"inspect", "chroma.exr"}, 3, {"chroma.exr", "subsampled"});
}

}  // namespace cli_discovery
