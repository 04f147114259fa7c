#include "core/load/color_options.h"

#include <cstdlib>

#include "core/base/path_param.h"
#include "core/base/text.h"

namespace limn {

Params ColorOptions::params() {
  return {
      choice("working-space", working_space, {"stored", "linear"},
             "Work on the values as stored, or decode them to linear light first. Default: stored."),
      text("input-colorspace", "NAME", input_colorspace,
           "What the beauty holds, whatever its tags say: linear, srgb, an interop ID such as lin_ap1_scene, or a "
           "space of the OpenColorIO config."),
      choice("input-alpha", input_alpha, {"premultiplied", "straight"},
             "How the beauty stores colour beside alpha. Default: as its format does."),
      file_path("ocio-config", "FILE", ocio_config,
                "Write 8- and 16-bit files through an OpenColorIO view, in place of plain sRGB."),
      text("ocio-display", "NAME", ocio_display,
           "The config's display. With this, --ocio-view or --ocio-look, the config may come from $OCIO."),
      text("ocio-view", "NAME", ocio_view, "The display's view, such as Filmic."),
      text("ocio-look", "NAME", ocio_look, "A look of the config, such as High Contrast, applied before the view."),
      useful({-5, 5}, number("exposure", exposure, {-32, 32},
                             "Brighten 8- and 16-bit files by this many stops, before any look or view.")),
      flag("strict", strict,
           "Fail a frame that has NaN or infinite colour, instead of filling those values from their neighbours."),
  };
}

std::shared_ptr<const io::ColorConfig> ColorOptions::config() const {
  if (!ocio_config.empty()) return io::ColorConfig::open(ocio_config.string());
  const char* variable = std::getenv("OCIO");
  const std::string from_environment = variable != nullptr ? variable : "", space = lower_case(input_colorspace);
  const bool asks_for_view = !ocio_display.empty() || !ocio_view.empty() || !ocio_look.empty();
  const bool needs_no_config =
      space.empty() || space == "linear" || space == "srgb" || ColorSpace::from_interop_id(space);
  if (!from_environment.empty() && (asks_for_view || !needs_no_config)) return io::ColorConfig::open(from_environment);
  if (asks_for_view) throw usage_error("OpenColorIO views and looks need a config; give --ocio-config, or set $OCIO");
  return nullptr;
}

std::optional<ColorSpace> ColorOptions::input_space() const {
  if (input_colorspace.empty()) return std::nullopt;
  const std::shared_ptr<const io::ColorConfig> ocio = config();
  std::optional<ColorSpace> own = ocio ? ocio->space(input_colorspace) : std::nullopt,
                            known = ColorSpace::from_name(input_colorspace);
  if (own && known && known->is_linear()) return ColorSpace(known->primaries, known->transfer, own->name);
  if (own) return own;
  if (known) return known;
  if (lower_case(input_colorspace) == "linear") return ColorSpace();
  if (lower_case(input_colorspace) == "srgb") return ColorSpace::srgb();
  if (ocio) {
    const std::vector<std::string> names = ocio->space_names();
    throw usage_error("--input-colorspace: the config has no '{}'; it has {}", input_colorspace,
                      list_some(names, names.size()));
  }
  throw usage_error(
      "--input-colorspace: '{}' is not linear, srgb, or an interop ID such as lin_ap1_scene; for a space of an "
      "OpenColorIO config give --ocio-config, or set $OCIO",
      input_colorspace);
}

}  // namespace limn
