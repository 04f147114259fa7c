#include "core/compare/image_file.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <set>

#include "core/base/error.h"
#include "core/compare/hash_layers.h"
#include "system/wildcard.h"

namespace limn::compare {
namespace {

/// Positions in the layer: R, G, B and A, and then the rest as they are stored.
std::vector<std::size_t> color_first(const FileLayer& layer) {
  const auto rank = [&](std::size_t i) {
    const std::string& component = layer.components[i];
    return component.size() == 1 ? std::string_view("rgba").find(component) : std::string_view::npos;
  };
  std::vector<std::size_t> order(layer.channels.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return rank(a) < rank(b); });
  return order;
}

void give_unique_names(Channels& channels, const io::Header& header) {
  std::map<std::string, int> uses;
  for (const FileChannel& channel : channels) ++uses[channel.stored_name];
  std::set<std::string> taken;
  for (FileChannel& channel : channels) {
    if (header.parts.size() > 1 && (channel.prefix().empty() || uses[channel.stored_name] > 1))
      channel.name = header.parts[channel.part].name + "." + channel.stored_name;
    while (!taken.insert(channel.name).second) channel.name += "'";
  }
}

/// The channel of that component in the layer with that prefix; null if there is none.
const FileChannel* find_component(const Channels& channels, const std::string& prefix, std::string_view component) {
  const auto found = std::find_if(channels.begin(), channels.end(), [&](const FileChannel& channel) {
    return channel.component == component && !channel.is_id && channel.prefix() == prefix;
  });
  return found == channels.end() ? nullptr : &*found;
}

/// `stored` under the name of `model`.
FileChannel posing_as(const FileChannel& model, FileChannel stored) {
  stored.name = model.name;
  stored.stored_name = model.stored_name;
  stored.component = model.component;
  return stored;
}

}  // namespace

double FileChannel::value(float sample) const {
  return type == io::SampleType::uint32 ? static_cast<double>(std::bit_cast<std::uint32_t>(sample)) : sample;
}

bool FileChannel::answers_to(const std::string& wanted) const {
  return name == wanted || stored_name == wanted || name.starts_with(wanted + ".") ||
         system::matches_wildcard(wanted, name);
}

Channels list_channels(PassFile& file) {
  const std::vector<bool> has_hashes = find_hash_layers(file);
  const std::vector<FileLayer>& layers = file.catalog.layers();
  Channels channels;
  for (int l = 0; l < std::ssize(layers); ++l) {
    const FileLayer& layer = layers[l];
    for (const std::size_t i : color_first(layer)) {
      const io::Channel& stored = file.header().parts[layer.part].channels[layer.channels[i]];
      const std::string& component = layer.components[i];
      const bool is_hash = has_hashes[l] && (component == "r" || component == "b");  // G and A are their coverage.
      channels.push_back({stored.name, stored.name, layer.part, layer.channels[i], stored.type, l, component,
                          is_hash || stored.type == io::SampleType::uint32});
    }
  }
  const auto place = [](const FileChannel& channel) { return std::pair(channel.part, !channel.prefix().empty()); };
  std::stable_sort(channels.begin(), channels.end(), [&](const auto& a, const auto& b) { return place(a) < place(b); });
  give_unique_names(channels, file.header());
  return channels;
}

std::vector<std::string> names_of(const Channels& channels) {
  std::vector<std::string> names;
  for (const FileChannel& channel : channels) names.push_back(channel.name);
  return names;
}

ImageFile::ImageFile(const std::filesystem::path& path)
    : file_(path, io::open_every_picture(path)), channels_(list_channels(file_)) {
  if (channels_.empty()) throw file_error("{}: the image has no channels", name());
}

void ImageFile::expand_to(const Channels& other) {
  Channels expanded;
  for (const FileChannel& channel : channels_) {
    const auto has = [&](std::string_view component) { return find_component(channels_, channel.prefix(), component); };
    const auto theirs = [&](std::string_view component) { return find_component(other, channel.prefix(), component); };
    const bool is_grey = &channel == has("y") && !has("x") && !has("r") && !has("g") && !has("b");
    if (is_grey && !theirs("y") && theirs("r") && theirs("g") && theirs("b")) {
      for (const char* component : {"r", "g", "b"}) expanded.push_back(posing_as(*theirs(component), channel));
    } else {
      expanded.push_back(channel);
    }
    if ((is_grey || &channel == has("b")) && !has("a") && theirs("a"))
      expanded.emplace_back(posing_as(*theirs("a"), channel)).is_opaque = true;
  }
  channels_ = std::move(expanded);
}

std::vector<Plane> ImageFile::read(std::span<const FileChannel> channels) const {
  std::vector<Plane> planes;
  for (auto next = channels.begin(); next != channels.end();) {
    const int part = next->part;
    std::vector<int> indices;
    for (; next != channels.end() && next->part == part; ++next) indices.push_back(next->index);
    for (Plane& plane : io::read_planes(reader(), part, indices)) planes.push_back(std::move(plane));
  }
  for (std::size_t c = 0; c < planes.size(); ++c) {
    if (channels[c].is_opaque) planes[c] = Plane(planes[c].box(), 1.0f);
  }
  return planes;
}

}  // namespace limn::compare
