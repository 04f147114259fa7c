// The OpenColorIO module.
#include <OpenColorIO/OpenColorIO.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <stdexcept>
#include <vector>

#include "core/io/color_view.h"

namespace limn::io {
namespace {

namespace ocio = OCIO_NAMESPACE;
using Names = std::vector<std::string>;

constexpr bool has_built_in_configs = OCIO_VERSION_HEX >= 0x02020000;

Names list(int count, const std::function<const char*(int)>& name) {
  Names names;
  for (int i = 0; i < count; ++i) names.emplace_back(name(i));
  return names;
}

bool same_name(const std::string& a, const std::string& b) {
  return std::ranges::equal(a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

std::runtime_error not_among(const Names& known, const std::string& given, const std::string& flag) {
  std::string all;
  for (const std::string& name : known) all += (all.empty() ? "" : ", ") + name;
  return std::runtime_error(flag + ": the config has no '" + given + "'; it has " + (all.empty() ? "none" : all));
}

std::string choose(const std::string& given, const char* fallback, const Names& known, const char* flag) {
  if (given.empty()) return fallback;
  const auto found = std::ranges::find_if(known, [&](const std::string& name) { return same_name(name, given); });
  if (found == known.end()) throw not_among(known, given, flag);
  return *found;
}

std::string first_line(const ocio::Exception& error) {
  const std::string message = error.what();
  return message.substr(0, message.find('\n'));
}

ocio::ConstConfigRcPtr open_config(const std::string& name) {
  const std::string start = "--ocio-config: " + name,
                    library = std::string("limn's OpenColorIO, ") + ocio::GetVersion();
  const std::string newer_build = "or build limn with conda-forge's libraries, as its install page shows";
  const bool is_built_in = name.starts_with("ocio://");
  if (is_built_in && !has_built_in_configs)
    throw std::runtime_error(start + ": " + library + ", has no built-in configs; name a config file, " + newer_build);
  if (!is_built_in && !std::filesystem::exists(name)) throw std::runtime_error(start + " does not exist");
  try {
    ocio::ConstConfigRcPtr config = ocio::Config::CreateFromFile(name.c_str());
    if (config->getNumDisplays() == 0) throw ocio::Exception("it has no displays");
    return config;
  } catch (const ocio::Exception& error) {
    if (std::string_view(error.what()).find("not able to load that config version") != std::string_view::npos)
      throw std::runtime_error(start + " is too new for " + library + "; use an older config, " + newer_build);
    throw std::runtime_error(start + " is not a usable config: " + first_line(error));
  }
}

/// Empty for none. Blender's menus leave off the view's name, with which its looks start.
std::string choose_look(const ocio::Config& config, const std::string& given, const std::string& view) {
  const Names looks = list(config.getNumLooks(), [&](int i) { return config.getLookNameByIndex(i); });
  for (const std::string& spelling : {view + " - " + given, given}) {
    for (const std::string& look : looks) {
      if (same_name(look, spelling)) return look;
    }
  }
  if (given.empty() || same_name(given, "None")) return "";
  throw not_among(looks, given, "--ocio-look");
}

/// Names, aliases and roles all count.
bool has_input_space(const ocio::Config& config, const ViewRequest& request) {
  if (request.input_space.empty()) return false;
  if (config.getColorSpace(request.input_space.c_str())) return true;
  if (request.input_space_is_optional) return false;
  throw not_among(list(config.getNumColorSpaces(), [&](int i) { return config.getColorSpaceNameByIndex(i); }),
                  request.input_space, "--input-colorspace");
}

/// These add a step that starts from `space`, and return the space that it ends in.
std::string add_gain(ocio::GroupTransform& steps, const std::string& space, double gain) {
  const auto to_linear = ocio::ColorSpaceTransform::Create();
  to_linear->setSrc(space.c_str());
  to_linear->setDst(ocio::ROLE_SCENE_LINEAR);
  steps.appendTransform(to_linear);
  const double matrix[16] = {gain, 0, 0, 0, 0, gain, 0, 0, 0, 0, gain, 0, 0, 0, 0, 1};
  const auto scale = ocio::MatrixTransform::Create();
  scale->setMatrix(matrix);
  steps.appendTransform(scale);
  return ocio::ROLE_SCENE_LINEAR;
}

std::string add_look(ocio::GroupTransform& steps, const std::string& space, const ocio::Look& look) {
  const auto step = ocio::LookTransform::Create();
  step->setSrc(space.c_str());
  step->setDst(look.getProcessSpace());
  step->setLooks(look.getName());
  steps.appendTransform(step);
  return look.getProcessSpace();
}

ColorView make_view(const ViewRequest& request) {
  const ocio::ConstConfigRcPtr config = open_config(request.config);
  const std::string display =
      choose(request.display, config->getDefaultDisplay(),
             list(config->getNumDisplays(), [&](int i) { return config->getDisplay(i); }), "--ocio-display");
  const char* on = display.c_str();
  const std::string view =
      choose(request.view, config->getDefaultView(on),
             list(config->getNumViews(on), [&](int i) { return config->getView(on, i); }), "--ocio-view");
  const std::string look = choose_look(*config, request.look, view);
  const bool has_input = has_input_space(*config, request);

  const auto steps = ocio::GroupTransform::Create();
  std::string space = has_input ? request.input_space : ocio::ROLE_SCENE_LINEAR;
  if (request.gain != 1) space = add_gain(*steps, space, request.gain);
  if (!look.empty()) space = add_look(*steps, space, *config->getLook(look.c_str()));
  const auto to_display = ocio::DisplayViewTransform::Create();
  to_display->setSrc(space.c_str());
  to_display->setDisplay(on);
  to_display->setView(view.c_str());
  to_display->setLooksBypass(!look.empty());  // It takes the place of the view's own.
  steps->appendTransform(to_display);

  const ocio::ConstProcessorRcPtr whole = config->getProcessor(steps);
  const ocio::ConstProcessorMetadataRcPtr used = whole->getProcessorMetadata();
  Names files = list(used->getNumFiles(), [&](int i) { return used->getFile(i); });
  files.push_back(request.config);
  const ocio::ConstCPUProcessorRcPtr processor = whole->getDefaultCPUProcessor();
  const auto apply = [processor](const std::array<float*, 3>& rgb, int count) {
    ocio::PlanarImageDesc row(rgb[0], rgb[1], rgb[2], nullptr, count, 1);
    processor->apply(row);
  };
  return {apply, has_input, files};
}

}  // namespace
}  // namespace limn::io

__attribute__((visibility("default"))) void limn_color_view(const limn::io::ViewRequest& request,
                                                            limn::io::ColorView& view) {
  OCIO_NAMESPACE::SetLoggingLevel(OCIO_NAMESPACE::LOGGING_LEVEL_NONE);  // $OCIO_LOGGING_LEVEL outranks this.
  try {
    view = limn::io::make_view(request);
  } catch (const OCIO_NAMESPACE::Exception& error) {
    throw std::runtime_error("--ocio-view: " + limn::io::first_line(error));
  }
}
