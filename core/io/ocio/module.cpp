// The OpenColorIO module.
#include <OpenColorIO/OpenColorIO.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <stdexcept>
#include <vector>

#include "core/io/ocio_config.h"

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

/// A config lists only its active views, but the others work all the same.
Names all_views(const ocio::Config& config, const char* display) {
  Names views;
  for (const ocio::ViewType type : {ocio::VIEW_DISPLAY_DEFINED, ocio::VIEW_SHARED}) {
    for (int i = 0; i < config.getNumViews(type, display); ++i) views.emplace_back(config.getView(type, display, i));
  }
  return views;
}

class Config final : public OcioConfig {
 public:
  Config(const std::string& name, FileListener on_file) : config_(open_config(name)), on_file_(on_file) {
    on_file_(name);
  }

  std::string find(const std::string& name) const override {
    const ocio::ConstColorSpaceRcPtr space = name.empty() ? nullptr : config_->getColorSpace(name.c_str());
    return space ? space->getName() : "";
  }

  Names space_names() const override {
    return list(config_->getNumColorSpaces(), [&](int i) { return config_->getColorSpaceNameByIndex(i); });
  }

  bool is_data(const std::string& space) const override {
    const ocio::ConstColorSpaceRcPtr found = config_->getColorSpace(space.c_str());
    return found && found->isData();
  }

  RowTransform conversion(const std::string& from, const std::string& to) const override {
    const auto step = ocio::ColorSpaceTransform::Create();
    step->setSrc(from.c_str());
    step->setDst(to.c_str());
    return on_rows(step, "--input-colorspace");
  }

  void check(const ViewRequest& request) const override {
    spelled_out(request);
    if (config_->hasRole(ocio::ROLE_SCENE_LINEAR)) view(ocio::ROLE_SCENE_LINEAR, request);
  }

  RowTransform view(const std::string& from, const ViewRequest& request) const override {
    const auto [display, view, look, gain] = spelled_out(request);
    const std::string shown_in = config_->getDisplayViewColorSpaceName(display.c_str(), view.c_str());
    const bool is_color = !is_data(from) && !is_data(shown_in == ocio::OCIO_VIEW_USE_DISPLAY_NAME ? display : shown_in);
    const auto steps = ocio::GroupTransform::Create();
    std::string space = from;
    if (is_color && gain != 1) space = add_gain(*steps, space, gain);
    if (is_color && !look.empty()) space = add_look(*steps, space, *config_->getLook(look.c_str()));
    const auto to_display = ocio::DisplayViewTransform::Create();
    to_display->setSrc(space.c_str());
    to_display->setDisplay(display.c_str());
    to_display->setView(view.c_str());
    to_display->setLooksBypass(!is_color || !request.look.empty());  // A look, or None, replaces the view's own.
    steps->appendTransform(to_display);
    return on_rows(steps, "--ocio-view");
  }

 private:
  /// With the config's own names and defaults.
  ViewRequest spelled_out(const ViewRequest& request) const {
    const Names displays = list(config_->getNumDisplaysAll(), [&](int i) { return config_->getDisplayAll(i); });
    const std::string display = choose(request.display, config_->getDefaultDisplay(), displays, "--ocio-display");
    const char* on = display.c_str();
    const std::string view = choose(request.view, config_->getDefaultView(on), all_views(*config_, on), "--ocio-view");
    return {display, view, choose_look(*config_, request.look, view), request.gain};
  }

  RowTransform on_rows(const ocio::ConstTransformRcPtr& transform, const std::string& flag) const {
    try {
      const ocio::ConstProcessorRcPtr whole = config_->getProcessor(transform);
      const ocio::ConstProcessorMetadataRcPtr used = whole->getProcessorMetadata();
      for (int i = 0; i < used->getNumFiles(); ++i) on_file_(used->getFile(i));
      return [processor = whole->getDefaultCPUProcessor()](const RgbRow& rgb, int count) {
        ocio::PlanarImageDesc row(rgb[0], rgb[1], rgb[2], nullptr, count, 1);
        processor->apply(row);
      };
    } catch (const ocio::Exception& error) {
      throw std::runtime_error(flag + ": " + first_line(error));
    }
  }

  ocio::ConstConfigRcPtr config_;
  FileListener on_file_;
};

}  // namespace
}  // namespace limn::io

__attribute__((visibility("default"))) void limn_open_ocio(const std::string& name, limn::io::FileListener on_file,
                                                           std::unique_ptr<const limn::io::OcioConfig>& config) {
  OCIO_NAMESPACE::SetLoggingLevel(OCIO_NAMESPACE::LOGGING_LEVEL_NONE);  // $OCIO_LOGGING_LEVEL outranks this.
  config = std::make_unique<limn::io::Config>(name, on_file);
}
