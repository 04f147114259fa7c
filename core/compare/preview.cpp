#include "core/compare/preview.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/compare/packing.h"
#include "kernels/color/color.h"
#include "kernels/filter/resample.h"
#include "kernels/image/parallel.h"

namespace limn::compare {
namespace {

/// The bytes of a 4K layer of half floats fit. A browser would choke on much more.
constexpr std::int64_t largest_exact_layer = 64 << 20;
constexpr std::size_t most_layers_of_others = 3;
constexpr float far_background = 65504;  ///< Depth passes hold this or more where nothing is hit.

/// How stored values become shown ones.
struct Look {
  enum class Kind { encoded, linear, data, ids } kind = Kind::encoded;
  double white = 1;

  const char* kind_name() const { return std::array{"encoded", "linear", "data", "ids"}[static_cast<int>(kind)]; }
};

/// Of the finite values of a layer.
struct Levels {
  float lowest = 0, highest = 0;
  float largest = 0;  ///< In size, of those that are no background.
  float usual = 0;    ///< The size that one in a hundred of those passes.
};

Levels levels_in(const std::vector<Plane>& planes) {
  constexpr std::size_t sampled = 61;
  Levels levels;
  std::vector<float> sizes;
  std::size_t count = 0;
  for (const Plane& plane : planes) {
    for (int y = plane.box().y0; y < plane.box().y1; ++y) {
      for (const float value : std::span(plane.row(y), plane.box().width())) {
        if (!std::isfinite(value)) continue;
        levels.lowest = std::min(levels.lowest, value);
        levels.highest = std::max(levels.highest, value);
        if (std::abs(value) >= far_background) continue;
        levels.largest = std::max(levels.largest, std::abs(value));
        if (count++ % sampled == 0) sizes.push_back(std::abs(value));
      }
    }
  }
  const auto place = sizes.begin() + std::ssize(sizes) * 99 / 100;
  std::ranges::nth_element(sizes, place);
  levels.usual = sizes.empty() ? 0 : *place;
  return levels;
}

Look look_for(const FileChannel& channel, std::size_t planes, const Levels& levels) {
  if (channel.is_id) return {Look::Kind::ids};
  if (channel.is_quantised() || channel.is_alpha()) return {};
  if (planes == 3) return {Look::Kind::linear};
  return {Look::Kind::data, std::max(levels.largest, 1.0f)};
}

/// As colorIds in cli/pages/report_pictures.js has it.
std::array<float, 3> id_color(double id) {
  const bool is_whole = id >= 0 && id <= UINT32_MAX && id == std::floor(id);
  std::uint32_t bits = is_whole ? static_cast<std::uint32_t>(id) : std::bit_cast<std::uint32_t>(static_cast<float>(id));
  for (int round = 0; round < 2; ++round) bits = (bits ^ (bits >> 16)) * 0x9e3779b9U;
  const auto byte = [&](int shift) { return static_cast<float>((bits >> shift) & 255) / 255; };
  return {byte(24), byte(16), byte(8)};
}

/// The layer's values, or its IDs' colours, kept between two limits and reduced.
Picture reduced_values(const FileChannel& channel, const std::vector<Plane>& planes, double low, double high,
                       const PreviewRequest& request) {
  const Box& box = request.box;
  const int reduction = request.reduction;
  Picture picture = paint(box, [&](int x, int y) {
    std::array<float, 3> color{};
    for (std::size_t c = 0; c < 3; ++c) {
      const Plane& plane = planes[c % planes.size()];
      const double value = plane.box().contains(x, y) ? channel.value(*plane.at(x, y)) : 0;
      if (channel.is_id) return id_color(value);
      color[c] = static_cast<float>(value > low ? std::min(value, high) : low);
    }
    return color;
  });
  if (reduction == 1) return picture;
  const kernels::Mapping mapping{{1.0 * reduction, 1.0 * box.x0}, {1.0 * reduction, 1.0 * box.y0}};
  const Box reduced{0, 0, (box.width() + reduction - 1) / reduction, (box.height() + reduction - 1) / reduction};
  for (Plane& plane : picture) plane = kernels::resample(plane.view(), kernels::Filter::area, mapping, reduced);
  return picture;
}

/// level(value) of each sample, kept from 0 to 1.
Picture levelled(const Picture& values, auto level) {
  return paint(values[0].box(), [&](int x, int y) {
    std::array<float, 3> color{};
    for (std::size_t c = 0; c < 3; ++c) color[c] = std::clamp<float>(level(*values[c].at(x, y)), 0, 1);
    return color;
  });
}

/// Empty unless the file has them all.
Channels partners_in(const ImageFile& file, const Channels& wanted) {
  Channels partners;
  const Channels& all = file.channels();
  for (const FileChannel& channel : wanted) {
    auto found = std::find_if(all.begin(), all.end(), [&](const auto& c) { return c.name == channel.name; });
    if (found == all.end())
      found = std::find_if(all.begin(), all.end(), [&](const auto& c) { return c.stored_name == channel.stored_name; });
    if (found == all.end()) return {};
    partners.push_back(*found);
  }
  return partners;
}

io::SampleType common_type(const Channels& channels) {
  const auto is_alike = [&](const FileChannel& channel) { return channel.type == channels[0].type; };
  return std::all_of(channels.begin(), channels.end(), is_alike) ? channels[0].type : io::SampleType::float32;
}

/// One layer, the reference's side first.
class LayerDrawing {
 public:
  LayerDrawing(const ChannelGroup& group, const Channels& all, const PreviewRequest& request) : request_(request) {
    for (const int c : group.channels) wanted_.push_back(all[c]);
    const std::vector<std::string> names = names_of(wanted_);
    if (request.worst && std::count(names.begin(), names.end(), request.worst->channel) > 0) worst_ = request.worst;
    json_ = {{"name", group.name}, {"channels", Json::array()}, {"has_worst", worst_.has_value()}};
    for (const FileChannel& channel : wanted_)
      json_["channels"].push_back(channel.name.substr(channel.prefix().size()));
  }

  void add_side(const char* side, const ImageFile* file) {
    const Channels channels = file != nullptr ? partners_in(*file, wanted_) : Channels{};
    if (channels.empty()) return;
    const std::vector<Plane> planes = file->read(channels);
    const Levels levels = levels_in(planes);
    if (!json_.contains("kind")) {
      look_ = look_for(channels[0], planes.size(), levels);
      json_["kind"] = look_.kind_name();
      json_["white"] = look_.white;
    }
    json_["usual"] = std::max(json_.value("usual", 0.0f), levels.usual);
    const io::SampleType type = common_type(channels);
    const bool fits = request_.box.area() * std::ssize(planes) * io::byte_size(type) <= largest_exact_layer;
    const bool is_exact = request_.is_lossless && fits && !request_.is_crop_only;
    Json drawn = is_exact                ? whole_.pack(planes, type, request_.box)
                 : request_.is_crop_only ? Json::object()
                                         : pictured(channels[0], planes, levels);
    const io::Part& part = file->part_of(channels[0]);
    drawn["window"] = box_json(unite(part.display, part.data));
    json_[side] = std::move(drawn);
    if (!is_exact && !request_.crop.empty()) crop_json_[side] = crop_.pack(planes, type, request_.crop);
  }

  void add_to(Previews& previews) {
    if (!crop_json_.is_null()) previews.crops[json_["name"].get<std::string>()] = std::move(crop_json_);
    previews.layers.push_back(std::move(json_));
  }

 private:
  /// The second side is packed as its difference from the first.
  struct ExactSides {
    std::vector<std::uint32_t> earlier_words;
    io::SampleType earlier_type{};

    Json pack(const std::vector<Plane>& planes, io::SampleType type, const Box& box) {
      std::vector<std::uint32_t> words = stored_words(planes, type, box);
      if (type != earlier_type) earlier_words.clear();
      Json side{{"type", io::type_name(type)}, {"follows_reference", !earlier_words.empty()}};
      side["samples"] = pack_words(words, earlier_words, type);
      earlier_words = std::move(words);
      earlier_type = type;
      return side;
    }
  };

  /// A dark layer gets a low white, so that its 8 bits bear a higher exposure.
  Json pictured(const FileChannel& channel, const std::vector<Plane>& planes, const Levels& levels) const {
    const bool is_float = look_.kind == Look::Kind::linear || look_.kind == Look::Kind::data;
    const double fitting = levels.usual > 0 ? std::exp2(std::ilogb(levels.usual) + 2) : look_.white;
    const double white = is_float ? std::min(look_.white, fitting) : look_.white;
    const double black = worst_ && !channel.is_id && std::min(worst_->actual, worst_->reference) < 0 ? -white : 0;
    const int stops = !channel.is_id && levels.highest > white ? std::ilogb(levels.highest / white) + 1 : 0;
    const double top = std::min<double>(white * std::exp2(stops), std::numeric_limits<float>::max());
    const Picture values = reduced_values(channel, planes, black, top, request_);
    Picture picture = levelled(values, [&](float value) { return (value - black) / (white - black); });
    for (Plane& plane : picture) {
      if (look_.kind == Look::Kind::linear)
        kernels::for_each_row(plane.box(), [&](int y) { kernels::encode_srgb(plane.row(y), plane.box().width()); });
    }
    const char* format = request_.is_lossless ? "png" : "jpeg";
    Json side{{"black", black},
              {"white", white},
              {"clips_negatives", levels.lowest < black},
              {"picture", picture_url(picture, format)}};
    if (stops == 0) return side;
    const auto above_white = [&](float value) { return value > white ? std::log2(value / white) / stops : 0; };
    side["bright"] = picture_url(levelled(values, above_white), format);
    side["bright_stops"] = stops;
    return side;
  }

  const PreviewRequest& request_;
  Channels wanted_;
  std::optional<Sample> worst_;
  Look look_;
  ExactSides whole_, crop_;
  Json json_, crop_json_;
};

/// Positions in `groups`.
std::vector<std::size_t> groups_to_show(const std::vector<ChannelGroup>& groups, const ImageFile& file,
                                        const PreviewRequest& request) {
  const Channels& channels = file.channels();
  const auto add = [](std::vector<std::size_t>& list, std::size_t g) {
    if (std::count(list.begin(), list.end(), g) == 0) list.push_back(g);
  };
  const auto add_holder = [&](std::vector<std::size_t>& list, const std::string& name) {
    const auto is_it = [&](int c) { return channels[c].name == name; };
    for (std::size_t g = 0; g < groups.size(); ++g) {
      if (std::any_of(groups[g].channels.begin(), groups[g].channels.end(), is_it)) add(list, g);
    }
  };
  const std::optional<Found> beauty = file.catalog().find(PassKind::beauty);
  const auto appeal = [&](const ChannelGroup& group) {
    const FileChannel& first = channels[group.channels[0]];
    return std::pair(beauty && beauty->part == first.part && beauty->channels[0] == first.index, group.channels.size());
  };
  const auto is_less_appealing = [&](const ChannelGroup& a, const ChannelGroup& b) { return appeal(a) < appeal(b); };

  std::vector<std::size_t> shown, of_others;
  if (request.worst) add_holder(shown, request.worst->channel);
  add(shown, std::max_element(groups.begin(), groups.end(), is_less_appealing) - groups.begin());
  for (const std::string& name : request.also) {
    if (of_others.size() < most_layers_of_others) add_holder(of_others, name);
  }
  for (const std::size_t g : of_others) add(shown, g);
  return shown;
}

}  // namespace

Json box_json(const Box& box) {
  return {{"x", box.x0}, {"y", box.y0}, {"width", box.width()}, {"height", box.height()}};
}

Previews draw_previews(const ImageFile* actual, const ImageFile* reference, const PreviewRequest& request) {
  Previews previews;
  const ImageFile* lead = reference != nullptr ? reference : actual;
  if (lead == nullptr) return previews;
  const std::vector<ChannelGroup> groups = group_channels(lead->channels());
  for (const std::size_t g : groups_to_show(groups, *lead, request)) {
    LayerDrawing drawing(groups[g], lead->channels(), request);
    drawing.add_side("reference", reference);
    drawing.add_side("actual", actual);
    drawing.add_to(previews);
  }
  return previews;
}

}  // namespace limn::compare
