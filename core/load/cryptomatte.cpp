#include "core/load/cryptomatte.h"

#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/json.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/io/input_file.h"
#include "core/load/id_runs.h"
#include "kernels/image/search.h"

namespace limn {
namespace {

constexpr Id exponent_bits = 0x7f800000, empty_name_id = 0x00800000;
/// The bits of a float that PXR24, and half floats, leave as zeros.
constexpr Id beyond_pxr24_bits = 0xff, beyond_half_bits = 0x1fff;

/// MurmurHash3_x86_32, by Austin Appleby, with seed 0.
std::uint32_t murmur_hash3(std::string_view bytes) {
  std::uint32_t hash = 0;
  for (std::size_t at = 0; at < bytes.size(); at += 4) {
    std::uint32_t word = 0;
    const bool whole = bytes.copy(reinterpret_cast<char*>(&word), 4, at) == 4;
    hash ^= std::rotl(word * 0xcc9e2d51, 15) * 0x1b873593;
    if (whole) hash = std::rotl(hash, 13) * 5 + 0xe6546b64;
  }
  hash ^= static_cast<std::uint32_t>(bytes.size());
  hash = (hash ^ (hash >> 16)) * 0x85ebca6b;
  hash = (hash ^ (hash >> 13)) * 0xc2b2ae35;
  return hash ^ (hash >> 16);
}

/// Writers disagree on letter case, and on dots and spaces in view layers' names.
std::string loosely(std::string_view name) {
  std::string loose = lower_case(name);
  std::replace_if(
      loose.begin(), loose.end(), [](char c) { return c == '.' || c == ' '; }, '_');
  return loose;
}

bool holds_objects(const Cryptomatte& type) {
  const std::string name = plain_name(type.name());
  return name.find("obj") != std::string::npos || name.find("node") != std::string::npos;
}

/// The specification keeps a hash from being a denormal, an infinity or a NaN.
Id to_normal_float(Id hash) {
  const Id exponent = hash & exponent_bits;
  return exponent == 0 || exponent == exponent_bits ? hash ^ empty_name_id : hash;
}

/// `rank` has the IDs and their coverage.
void add_runs(std::span<const float* const> rank, const PassRow& row, std::vector<IdPass::Run>& runs) {
  constexpr float most_coverage = 2;  // A sharpening filter overshoots 1, but not this far.
  kernels::for_each_run(rank, row.count, [&](int start, int end) {
    auto id = std::bit_cast<Id>(rank[0][start]);
    if ((id & beyond_half_bits) != 0) id = to_normal_float(id);  // A raw hash, and not the ruin of one.
    const float coverage = rank[1][start];
    const bool has_id = id != 0 && !std::isnan(std::bit_cast<float>(id));
    if (has_id && coverage != 0 && std::isfinite(coverage))
      runs.push_back({row.x + start, row.x + end, id, std::clamp(coverage, -most_coverage, most_coverage)});
  });
}

/// Names that are not UTF-8 get U+FFFD for their stray bytes.
nlohmann::json parse_manifest(const std::string& text) {
  nlohmann::json parsed = nlohmann::json::parse(text, nullptr, false);
  if (!parsed.is_discarded()) return parsed;
  return nlohmann::json::parse(Json::parse(json_text(text)).get<std::string>(), nullptr, false);
}

}  // namespace

Id cryptomatte_id(std::string_view name) { return to_normal_float(murmur_hash3(name)); }

Cryptomatte::Cryptomatte(PassFile& file, std::string name, std::string key_prefix)
    : file_(&file), name_(std::move(name)), key_prefix_(std::move(key_prefix)) {
  const Catalog& catalog = file.catalog;
  const auto find_layer = [&](const std::string& wanted) -> std::optional<Located> {
    for (const FileLayer& layer : catalog.layers()) {
      if (!catalog.in_scope(layer) || (loosely(layer.name) != wanted && loosely(layer.part_name) != wanted)) continue;
      const std::vector<int> channels = layer.pick(layer.pick("rgba").empty() ? "rg" : "rgba");
      if (!channels.empty() && (!wanted.empty() || layer.is_bare()))
        return Located{{layer.part, channels, layer.label()}, &file};
    }
    return std::nullopt;
  };
  for (int number = 0;; ++number) {
    std::optional<Located> layer = find_layer(loosely(fmt::format("{}{:02}", name_, number)));
    if (!layer && number == 0 && find_layer(loosely(name_ + "01"))) layer = find_layer("");  // Unreal, with no beauty.
    if (!layer) break;
    layers_.push_back(*layer);
  }
}

std::list<Cryptomatte> Cryptomatte::find_all(PassFile& file) {
  std::list<Cryptomatte> types;
  const auto add = [&](const std::string& name, const std::string& key_prefix) {
    if (std::any_of(types.begin(), types.end(),
                    [&](const Cryptomatte& known) { return loosely(known.name_) == loosely(name); }))
      return;
    Cryptomatte type(file, name, key_prefix);
    if (!type.layers_.empty()) types.push_back(std::move(type));
  };
  std::vector<std::pair<std::string, std::string>> declared;  // Names, and their keys' prefixes.
  for (const io::Part& part : file.header().parts) {
    for (const io::Attribute& attribute : part.attributes) {
      const bool is_key = attribute.name.starts_with("cryptomatte/") || attribute.name.starts_with("exr/cryptomatte/");
      if (is_key && attribute.name.ends_with("/name"))
        declared.emplace_back(attribute.bytes, attribute.name.substr(0, attribute.name.size() - 4));
    }
  }
  for (const auto& [name, key_prefix] : declared) add(name, key_prefix);
  // Metadata is sometimes lost on the way, and compositors drop or change the view layer in a layer's name.
  for (const FileLayer& layer : file.catalog.layers()) {
    const std::string label = layer.label();
    if (!label.ends_with("00") && !label.ends_with("01")) continue;
    const std::string name = label.substr(0, label.size() - 2);
    const auto namesake = std::find_if(declared.begin(), declared.end(),
                                       [&](const auto& entry) { return plain_name(entry.first) == plain_name(name); });
    if (namesake != declared.end() || is_cryptomatte_name(name))
      add(name, namesake != declared.end() ? namesake->second : "");
  }
  types.sort([](const Cryptomatte& a, const Cryptomatte& b) { return holds_objects(a) && !holds_objects(b); });
  return types;
}

bool Cryptomatte::holds_materials() const {
  const std::string name = plain_name(name_);
  return name.find("material") != std::string::npos || name.find("mtl") != std::string::npos;
}

Id Cryptomatte::background() const {
  const bool is_unreal = file_->is_from_unreal() || plain_name(name_).find("actorhitproxymask") != std::string::npos;
  return is_unreal ? cryptomatte_id("default") : 0;
}

const io::Attribute* Cryptomatte::key(std::string_view name) const {
  for (const io::Part& part : file_->header().parts) {
    const io::Attribute* found = key_prefix_.empty() ? nullptr : part.find(key_prefix_ + std::string(name));
    if (found != nullptr && !trim(found->bytes).empty()) return found;
  }
  return nullptr;
}

std::string Cryptomatte::manifest_text(Warnings& warnings) const {
  const io::Attribute *embedded = key("manifest"),
                      *sidecar = key(key("manif_file") != nullptr ? "manif_file" : "manifest_file");
  if (embedded != nullptr && std::ssize(embedded->bytes) > limits::manifest_bytes) {
    throw file_error("{}: the manifest of {} is past the limit of {} MB", file_->name, name_,
                     limits::manifest_bytes >> 20);
  }
  if (embedded != nullptr && (sidecar == nullptr || trim(embedded->bytes) != "{}")) return embedded->bytes;
  if (sidecar == nullptr) return "{}";
  std::string relative = sidecar->bytes;
  std::replace(relative.begin(), relative.end(), '\\', '/');
  const std::filesystem::path path = file_->path.parent_path() / relative;
  std::error_code unreadable;
  if (std::filesystem::is_regular_file(path, unreadable)) return io::read_file(path, limits::manifest_bytes);
  warnings.warn("sidecar " + name_,
                fmt::format("{}: the manifest {} is missing; exact names still work, but wildcards do not", file_->name,
                            path.string()));
  return "{}";
}

const Cryptomatte::Manifest& Cryptomatte::manifest(Warnings& warnings) {
  if (manifest_) return *manifest_;
  const auto parsed = parse_manifest(manifest_text(warnings));
  manifest_.emplace();
  if (!parsed.is_object()) {
    warnings.warn("manifest " + name_,
                  fmt::format("{}: the manifest of {} is not valid JSON; exact names still work, but wildcards do not",
                              file_->name, name_));
    return *manifest_;
  }
  for (const auto& [name, digits] : parsed.items()) {
    const auto id = digits.is_string() ? to_integer(digits.get_ref<const std::string&>(), 16) : std::nullopt;
    // Blender lists the raw hash, but writes the adjusted one to the pixels.
    manifest_->emplace(name, id && *id != 0 ? to_normal_float(static_cast<Id>(*id)) : cryptomatte_id(name));
  }
  return *manifest_;
}

std::optional<std::string> Cryptomatte::damage() const {
  const Located& first = layers_.front();
  const std::string &compression = first.layout().compression,
                    &channel = first.layout().channels[first.channels[0]].name;
  // DWA is lossy by channel name: R, but neither r nor red.
  const bool lossy = compression == "pxr24" || (compression.starts_with("dwa") && channel.ends_with('R'));
  const std::string cause = first.type() == io::SampleType::half      ? "it is stored as half floats"
                            : first.type() != io::SampleType::float32 ? "it is stored as integers"
                            : lossy    ? "it is stored with lossy " + compression + " compression"
                            : rounded_ ? "it has been through half floats or lossy compression"
                                       : "";
  if (cause.empty()) return std::nullopt;
  return fmt::format("the Cryptomatte {} is unusable, because {}, which destroys its IDs", name_, cause);
}

/// Catches a file that went through half floats or lossy compression and was then saved as floats again.
bool Cryptomatte::ids_look_rounded(Warnings& warnings) {
  Id low_bits = 0;
  int count = 0;
  bool overflowed = false;
  for (const auto& [id, object] : pass_->objects()) {
    overflowed = overflowed || (id & exponent_bits) == exponent_bits;
    low_bits |= id;
    count += id != empty_name_id ? 1 : 0;
  }
  if (overflowed && (low_bits & beyond_half_bits) == 0) return true;  // Beside whole IDs, it is one bad pixel.
  const bool rounded = count > 0 && (low_bits & beyond_pxr24_bits) == 0;
  if (!rounded) return false;
  const Manifest& names = manifest(warnings);
  const auto in_pixels = [&](const auto& entry) { return pass_->objects().contains(entry.second); };
  return names.empty() ? count > 2 || (low_bits & beyond_half_bits) == 0
                       : std::none_of(names.begin(), names.end(), in_pixels);
}

void Cryptomatte::refuse_if_damaged() const {
  if (const auto problem = damage())
    throw file_error("{}: {}; render it as 32-bit float with ZIP or PIZ, or use --mask", file_->name, *problem);
}

void Cryptomatte::want(FrameFiles& files) {
  needed_ = true;
  refuse_if_damaged();
  want_if_usable(files);
}

void Cryptomatte::want_if_usable(FrameFiles& files) {
  if (pass_ || damage()) return;
  files.check_size(layers_.front(), "--id");
  const auto has_other_window = [&](const Located& layer) {
    return layer.layout().display != layers_.front().layout().display;
  };
  if (std::any_of(layers_.begin(), layers_.end(), has_other_window))
    throw file_error("{}: the layers of the Cryptomatte {} differ in size", file_->name, name_);
  pass_ =
      std::make_shared<IdPass>(files.canvas_of(layers_.front().at_own_size()), 2 * static_cast<int>(layers_.size()));
  const std::function<void()> finish = [this, &files] {
    pass_->count_objects();
    rounded_ = ids_look_rounded(files.warnings());
    if (rounded_) pass_.reset();
    if (pass_) resize_ids(pass_, files, layers_.front());
    if (needed_) refuse_if_damaged();
  };
  for (int i = 0; i < std::ssize(layers_); ++i) {
    const auto take = [this, i](const PassRow& row) {
      for (std::size_t c = 0; c < row.channels.size(); c += 2) {
        add_runs(row.channels.subspan(c, 2), row, pass_->runs(2 * i + static_cast<int>(c / 2), row.y));
      }
    };
    files.queue(layers_[i].at_own_size(), take, i == 0 ? finish : nullptr);
  }
}

}  // namespace limn
