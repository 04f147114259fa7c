#include "core/run/frame_encoder.h"

#include <cctype>

#include "core/base/text.h"
#include "core/io/metadata.h"
#include "kernels/color/color.h"

namespace limn {
namespace {

/// Red, green, blue or alpha, spelled as `sibling` is: "Combined.R", "rgba.red" or the like.
std::string name_like(const std::string& sibling, int component) {
  constexpr const char* words[] = {"red", "green", "blue", "alpha"};
  const std::size_t suffix = sibling.rfind('.') + 1;
  if (sibling.size() - suffix > 1) return sibling.substr(0, suffix) + words[component];
  const bool lower = std::islower(static_cast<unsigned char>(sibling.back())) != 0;
  return sibling.substr(0, suffix) + (lower ? "rgba" : "RGBA")[component];
}

/// Makes sure that the part has `count` channels for the beauty, and returns them. Grey gives way to R, G and B.
std::vector<int> color_slots(io::Part& layout, const Located& beauty, int count, io::SampleType type) {
  const bool is_new = beauty.channels.empty();
  const io::Channel first = is_new ? io::Channel{"R", type} : layout.channels[beauty.channels.front()];
  const bool is_grey = beauty.channels.size() < 3, has_alpha = !is_new && beauty.channels.size() % 2 == 0;
  std::vector<int> slots;
  for (int c = 0; c < count; ++c) {
    if (c == 3 ? has_alpha : !is_grey || (c == 0 && !is_new)) {
      slots.push_back(c == 3 ? beauty.channels.back() : beauty.channels[c]);
      if (!is_grey || c == 3) continue;
    } else {
      slots.push_back(static_cast<int>(layout.channels.size()));
      layout.channels.push_back(first);
    }
    const std::string name = name_like(first.name, c);
    const auto& existing = beauty.layout().channels;
    if (std::any_of(existing.begin(), existing.end(), [&](const io::Channel& other) { return other.name == name; })) {
      throw file_error(
          "{}: --keep-passes cannot put the result in '{}', because {} is taken; give --beauty a whole layer",
          beauty.file->name, beauty.label, name);
    }
    layout.channels[slots.back()].name = name;
  }
  return slots;
}

/// The channels of the input that the result replaces: those of its own beauty, even if the colour came from another
/// file. There are none if it holds only passes.
Located place_for_result(const FrameFiles& files) {
  PassFile& input = files.input();
  if (files.beauty()->file == &input) return *files.beauty();
  const std::optional<Found> own = input.catalog.find(PassKind::beauty);
  Located place{own && !own->guessed ? *own : Found{0, {}, "RGBA"}, &input};
  if (place.layout().display != files.display()) {
    throw file_error(
        "{}: --keep-passes needs the beauty and the passes to have the same size and place, and {} differs", input.name,
        files.beauty()->file->name);
  }
  return place;
}

}  // namespace

FrameEncoder::FrameEncoder(FrameFiles& files, const OutputPlan& plan, const io::ColorTag* beauty_tag,
                           std::vector<std::string> elements)
    : files_(files), plan_(plan), element_names_(std::move(elements)) {
  if (beauty_tag != nullptr) color_.emplace(*beauty_tag, plan, frame_type());
  if (!plan.options.keep_passes) return;
  PassFile& input = files.input();
  if (input.header().format != "exr") throw file_error("{}: --keep-passes needs an EXR input", input.name);
  const Located& beauty = replaced_ = place_for_result(files);
  check_element_names();
  kept_.resize(input.header().parts.size());
  for (int part = 0; part < std::ssize(kept_); ++part) {
    const io::Part& layout = input.header().parts[part];
    Located others{{part, {}, ""}, &input};
    for (int c = 0; c < std::ssize(layout.channels); ++c) {
      const bool replaced = part == beauty.part && std::ranges::count(beauty.channels, c) > 0;
      kept_[part].emplace_back(replaced ? Box{} : layout.data);
      if (!replaced) others.channels.push_back(c);
    }
    files.queue_uncut(others, [&planes = kept_[part], others](int y, std::span<const float* const> rows) {
      for (std::size_t i = 0; i < rows.size(); ++i)
        std::copy_n(rows[i], others.layout().data.width(), planes[others.channels[i]].row(y));
    });
  }
}

void FrameEncoder::check_element_names() const {
  for (const FileLayer& layer : files_.input().catalog.layers()) {
    for (const std::string& name : element_names_) {
      if (lower_case(name) != lower_case(layer.name) && lower_case(name) != lower_case(layer.part_name)) continue;
      throw file_error("{}: --elements with --keep-passes: it has a layer '{}' already; give the effect another name",
                       files_.input().name, name);
    }
  }
}

/// In floats unless --type says otherwise: light and shade that cancel need more digits than their sum does.
void FrameEncoder::add_elements(std::span<const kernels::Rgba> elements, io::Part& layout,
                                std::vector<kernels::View>& views) const {
  for (std::size_t i = 0; i < elements.size(); ++i) {
    for (int c = 0; c < 4; ++c) {
      layout.channels.push_back(
          {element_names_[i] + "." + "RGBA"[c], plan_.options.type.value_or(io::SampleType::float32)});
      views.push_back(elements[i][c].view());
    }
  }
}

io::SampleType FrameEncoder::frame_type() const {
  const Located& beauty = *files_.beauty();
  return plan_.type_for(beauty.type());
}

bool FrameEncoder::writes_straight_alpha() const { return is_integer(frame_type()) && plan_.format->has_alpha; }

void FrameEncoder::prepare(Picture& frame, bool keeps_alpha) const {
  const io::SampleType type = frame_type();
  color().prepare(frame, keeps_alpha);
  if (!is_integer(type) && plan_.view.gain != 1)
    files_.warnings().warn("float output stays as it is; --exposure applies only to 8- and 16-bit files");
  if (!plan_.options.dither) return;
  if (type == io::SampleType::uint8) return dither(frame);
  files_.warnings().warn("--dither applies only to 8-bit files");
}

/// Formats without windows get the display window, as a viewer shows it.
io::Part FrameEncoder::plain_layout(const Box& data) const {
  const Located& reference = files_.reference();
  const bool is_exr = plan_.format->name == "exr";
  io::Part layout{"", is_exr ? data : files_.display(), files_.display(), {}};
  for (const int part : {reference.part, 0}) {
    for (const io::Attribute& attribute : reference.file->header().parts[part].attributes) {
      const bool other_eye = attribute.name == "view" && part != reference.part;
      if (!io::is_color_tag(attribute) && !other_eye && layout.find(attribute.name) == nullptr)
        layout.attributes.push_back(attribute);
    }
  }
  return layout;
}

/// Call it once the part has its channels.
void FrameEncoder::settle_metadata(io::Part& layout, bool holds_frame) const {
  const OutputOptions& options = plan_.options;
  const KeptMetadata usual = plan_.format->name == "exr" ? KeptMetadata::all : KeptMetadata::credits;
  thin_metadata(layout, options.metadata.value_or(usual), options.keep_passes);
  if (holds_frame && !(options.keep_passes && color().keeps_tag() && files_.beauty()->file == replaced_.file)) {
    std::erase_if(layout.attributes, io::is_color_tag);
    layout.attributes.insert(layout.attributes.end(), color().tags().begin(), color().tags().end());
  }
  // The flag promises all of SMPTE ST 2065-4. Where that no longer holds, a plain tag says what is left of it.
  const auto is_half = [](const io::Channel& channel) { return channel.type == io::SampleType::half; };
  if (layout.find(io::aces_flag_name) == nullptr ||
      (options.compression == "none" && std::ranges::all_of(layout.channels, is_half)))
    return;
  io::remove_attribute(layout, io::aces_flag_name);
  if (std::ranges::none_of(layout.attributes, io::is_color_tag))
    layout.attributes.push_back({"colorInteropID", "string", "lin_ap0_scene"});
}

std::vector<io::OutputPart> FrameEncoder::with_kept_passes(const Picture& frame,
                                                           std::span<const kernels::Rgba> elements,
                                                           const Box& data) const {
  const Located& beauty = replaced_;
  std::vector<io::OutputPart> parts;
  for (int part = 0; part < std::ssize(kept_); ++part) {
    io::Part layout = beauty.file->header().parts[part];
    std::vector<kernels::View> views;
    for (const Plane& plane : kept_[part]) views.push_back(plane.view());
    if (part == beauty.part) {
      layout.data = unite(layout.data, data);
      const bool had_alpha = !beauty.channels.empty() && beauty.channels.size() % 2 == 0;
      const std::vector<int> slots = color_slots(layout, beauty, frame.has_alpha || had_alpha ? 4 : 3, frame_type());
      views.resize(layout.channels.size());
      for (std::size_t c = 0; c < slots.size(); ++c) {
        views[slots[c]] = frame.color[c].view();
        layout.channels[slots[c]].type = plan_.type_for(layout.channels[slots[c]].type);
      }
      add_elements(elements, layout, views);
    }
    settle_metadata(layout, part == beauty.part);
    parts.push_back(io::part_from_views(layout, views));
  }
  return parts;
}

std::string FrameEncoder::encode_frame(Picture frame, std::span<const kernels::Rgba> elements) const {
  frame.hold_alpha(AlphaKind::premultiplied);
  const io::SampleType type = frame_type();
  const int channels = frame.has_alpha && plan_.format->has_alpha ? 4 : 3;
  Box data = frame.data;
  for (int c = 0; c < channels; ++c) {
    kernels::replace_non_finite(frame.color[c]);  // Huge but finite colour can overflow under a strong effect.
    if (data != frame.canvas) data = unite(data, nonzero_bounds(frame.color[c]));
  }
  for (const kernels::Rgba& element : elements) {
    for (int c = 0; c < 4 && data != frame.canvas; ++c) data = unite(data, nonzero_bounds(element[c]));
  }
  prepare(frame, channels == 4);
  const io::Encoding encoding{plan_.format->name, plan_.options.compression, is_integer(type) && channels == 4,
                              color().is_srgb()};
  if (plan_.options.keep_passes) return io::encode_image(encoding, with_kept_passes(frame, elements, data));
  io::Part layout = plain_layout(data);
  std::vector<kernels::View> views;
  for (int c = 0; c < channels; ++c) {
    layout.channels.push_back({std::string(1, "RGBA"[c]), type});
    views.push_back(frame.color[c].view());
  }
  add_elements(elements, layout, views);
  settle_metadata(layout, true);
  return io::encode_image(encoding, std::array{io::part_from_views(layout, views)});
}

std::string FrameEncoder::encode_matte(const Plane& matte) const {
  io::Part layout = plain_layout(unite(files_.reference().layout().data, nonzero_bounds(matte)));
  layout.channels.push_back({"Y", plan_.type_for(io::SampleType::float32)});
  const io::Encoding encoding{plan_.format->name, plan_.options.compression};
  settle_metadata(layout, false);
  return io::encode_image(encoding, std::array{io::part_from_views(layout, {matte.view()})});
}

}  // namespace limn
