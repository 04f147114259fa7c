#include "core/io/color_config.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/input_file.h"
#include "system/module.h"

namespace limn::io {
namespace {

constexpr const char* scene_linear = "scene_linear";

auto as_usage(const auto& action) {
  try {
    return action();
  } catch (const std::runtime_error& error) {
    throw usage_error("{}", error.what());
  }
}

/// Made on first use: most runs need only one direction, and the other may be slow to make, or impossible.
RowTransform lazy_conversion(const std::shared_ptr<const OcioConfig>& config, const std::string& from,
                             const std::string& to) {
  struct Made {
    std::mutex mutex;
    RowTransform transform;
  };
  return [config, from, to, made = std::make_shared<Made>()](const RgbRow& rgb, int count) {
    {
      const std::lock_guard lock(made->mutex);
      if (!made->transform) made->transform = as_usage([&] { return config->conversion(from, to); });
    }
    made->transform(rgb, count);
  };
}

}  // namespace

std::shared_ptr<const ColorConfig> ColorConfig::open(const std::string& name) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<const ColorConfig>> opened;
  const std::lock_guard lock(mutex);
  std::shared_ptr<const ColorConfig> config = opened[name].lock();
  if (!config) opened[name] = config = std::make_shared<const ColorConfig>(name);
  return config;
}

ColorConfig::ColorConfig(const std::string& name) {
  static const auto open_ocio =
      system::load_module<decltype(limn_open_ocio)>("limn_ocio", "limn_open_ocio", "OpenColorIO");
  std::unique_ptr<const OcioConfig> config;
  const FileListener note = [](const std::string& path) { note_input(path); };
  as_usage([&] { open_ocio(name, note, config); });
  ocio_ = std::move(config);
}

std::string ColorConfig::find(const std::string& name) const {
  const std::string own = ocio_->find(name);
  return own.empty() ? ocio_->find(name.substr(name.find(':') + 1)) : own;
}

std::string ColorConfig::find_linear(const KnownPrimaries& known) const {
  const std::string names = fmt::format("lin_{}_scene,{}", known.id, known.linear_names);
  for (const std::string_view name : split(names, ',')) {
    if (std::string own = ocio_->find(std::string(name)); !own.empty()) return own;
  }
  return "";
}

/// They follow from where the config takes the primaries of any space that limn knows.
std::optional<Primaries> ColorConfig::scene_primaries() const {
  if (find(scene_linear).empty()) return std::nullopt;
  for (const KnownPrimaries& known : known_primaries()) {
    const std::string own = find_linear(known);
    if (own.empty()) continue;
    std::array<float, 9> lights{1, 0, 0, 0, 1, 0, 0, 0, 1};
    lazy_conversion(ocio_, own, scene_linear)({&lights[0], &lights[3], &lights[6]}, 3);
    ColorMatrix matrix{};
    std::ranges::copy(lights, matrix.begin());
    return Primaries::reached_from(known.primaries, matrix);
  }
  return std::nullopt;
}

std::optional<ColorSpace> ColorConfig::space(const std::string& name) const {
  const std::string own = find(name);
  if (own.empty()) return std::nullopt;
  const std::lock_guard lock(mutex_);
  if (const auto known = spaces_.find(own); known != spaces_.end()) return known->second;
  Transfer transfer;
  if (ocio_->is_data(own)) {
    transfer.kind = Transfer::Kind::data;
  } else if (own != find(scene_linear)) {
    transfer.kind = Transfer::Kind::other;
    transfer.other = std::make_shared<const Transfer::Other>(
        Transfer::Other{own, lazy_conversion(ocio_, own, scene_linear), lazy_conversion(ocio_, scene_linear, own)});
  }
  return spaces_[own] = ColorSpace(scene_primaries().value_or(Primaries()), transfer, own);
}

std::optional<ColorSpace> ColorConfig::view_input(const ColorSpace& stored) const {
  if (const std::string own = find(stored.name); !own.empty())
    return ColorSpace(stored.primaries, stored.transfer, own);
  const bool is_rec709 = stored.primaries == Primaries();
  if (!stored.name.empty() || !is_rec709) {
    const KnownPrimaries* known = find_known(stored.primaries);
    if (const std::string own = known != nullptr ? find_linear(*known) : ""; !own.empty())
      return ColorSpace(stored.primaries, {}, own);
    if (const std::optional<Primaries> primaries = scene_primaries()) return ColorSpace(*primaries, {}, scene_linear);
  }
  return is_rec709 ? std::optional(ColorSpace(Primaries(), {}, scene_linear)) : std::nullopt;
}

void ColorConfig::check(const ViewRequest& request) const {
  as_usage([&] { ocio_->check(request); });
}

RowTransform ColorConfig::view(const std::string& from, const ViewRequest& request) const {
  return as_usage([&] { return ocio_->view(from, request); });
}

}  // namespace limn::io
