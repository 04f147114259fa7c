#include "core/io/exr_context.h"

#include <algorithm>
#include <climits>
#include <map>
#include <set>
#include <stdexcept>
#include <utility>

namespace limn::io {
namespace {

thread_local std::string first_message;

/// Bytes in each fixed-size type that an attribute holds by pointer.
const std::map<exr_attribute_type_t, std::size_t> pointed_sizes{
    {EXR_ATTR_BOX2I, 16},   {EXR_ATTR_BOX2F, 16},  {EXR_ATTR_CHROMATICITIES, 32},
    {EXR_ATTR_KEYCODE, 28}, {EXR_ATTR_M33F, 36},   {EXR_ATTR_M33D, 72},
    {EXR_ATTR_M44F, 64},    {EXR_ATTR_M44D, 128},  {EXR_ATTR_V2I, 8},
    {EXR_ATTR_V2F, 8},      {EXR_ATTR_V2D, 16},    {EXR_ATTR_V3I, 12},
    {EXR_ATTR_V3F, 12},     {EXR_ATTR_V3D, 24},    {EXR_ATTR_RATIONAL, 8},
    {EXR_ATTR_TIMECODE, 8}, {EXR_ATTR_TILEDESC, 9}};
/// And in each that it holds in place.
const std::map<exr_attribute_type_t, std::size_t> inline_sizes{{EXR_ATTR_DOUBLE, 8}, {EXR_ATTR_FLOAT, 4},
                                                               {EXR_ATTR_INT, 4},    {EXR_ATTR_COMPRESSION, 1},
                                                               {EXR_ATTR_ENVMAP, 1}, {EXR_ATTR_LINEORDER, 1}};

const std::set<std::string_view> layout_attributes{
    "channels", "chunkCount", "compression", "dataWindow", "displayWindow", "lineOrder", "name", "tiles", "type"};

std::string bytes_of(const void* data, std::size_t size) {
  return size == 0 ? "" : std::string(static_cast<const char*>(data), size);
}

Attribute to_attribute(const exr_attribute_t& from) {
  Attribute to{from.name, from.type_name, {}};
  if (pointed_sizes.contains(from.type)) {
    to.bytes = bytes_of(from.rawptr, pointed_sizes.at(from.type));
  } else if (inline_sizes.contains(from.type)) {
    to.bytes = bytes_of(&from.d, inline_sizes.at(from.type));
  } else if (from.type == EXR_ATTR_STRING) {
    to.bytes = bytes_of(from.string->str, from.string->length);
  } else if (from.type == EXR_ATTR_STRING_VECTOR) {
    for (const exr_attr_string_t& item : std::span(from.stringvector->strings, from.stringvector->n_strings)) {
      to.strings.push_back(bytes_of(item.str, item.length));
    }
  } else if (from.type == EXR_ATTR_FLOAT_VECTOR) {
    to.bytes = bytes_of(from.floatvector->arr, from.floatvector->length * sizeof(float));
  } else if (from.type == EXR_ATTR_PREVIEW) {
    const std::uint32_t size[] = {from.preview->width, from.preview->height};
    to.bytes = bytes_of(size, sizeof size) + bytes_of(from.preview->rgba, std::size_t{4} * size[0] * size[1]);
  } else if (from.type == EXR_ATTR_OPAQUE) {
    to.bytes = bytes_of(from.opaque->packed_data, from.opaque->size);
  }
  return to;
}

void set_attribute(exr_context_t context, int part, const Attribute& from) {
  const char* name = from.name.c_str();
  const auto size = static_cast<std::int32_t>(from.bytes.size());
  if (from.type == "string") return check_exr(exr_attr_set_string(context, part, name, from.bytes.c_str()));
  if (from.type == "floatvector") {
    const std::vector<float> values = from.as<float>();
    if (!values.empty()) return check_exr(exr_attr_set_float_vector(context, part, name, size / 4, values.data()));
  }
  if (from.type == "stringvector" && !from.strings.empty()) {
    std::vector<const char*> items;
    for (const std::string& item : from.strings) items.push_back(item.c_str());
    return check_exr(
        exr_attr_set_string_vector(context, part, name, static_cast<std::int32_t>(items.size()), items.data()));
  }
  if (from.type == "preview") {
    const auto words = from.as<std::uint32_t>();
    const exr_attr_preview_t preview{words.at(0), words.at(1), 0,
                                     reinterpret_cast<const std::uint8_t*>(words.data() + 2)};
    return check_exr(exr_attr_set_preview(context, part, name, &preview));
  }
  const exr_attribute_t* existing = nullptr;
  exr_attribute_t* to = nullptr;
  if (exr_get_attribute_by_name(context, part, name, &existing) == EXR_ERR_SUCCESS) {
    to = const_cast<exr_attribute_t*>(existing);  // Such as pixelAspectRatio, which every part starts with.
  } else {
    check_exr(exr_attr_declare_by_type(context, part, name, from.type.c_str(), &to));
  }
  if (pointed_sizes.contains(to->type)) {
    from.bytes.copy(reinterpret_cast<char*>(to->rawptr), pointed_sizes.at(to->type));
  } else if (inline_sizes.contains(to->type)) {
    from.bytes.copy(reinterpret_cast<char*>(&to->d), inline_sizes.at(to->type));
  } else if (to->type == EXR_ATTR_OPAQUE && size > 0) {
    check_exr(exr_attr_set_user(context, part, name, from.type.c_str(), size, from.bytes.data()));
  }
}

Box to_box(const exr_attr_box2i_t& window) {
  return {window.min.x, window.min.y, std::min(window.max.x, INT_MAX - 1) + 1, std::min(window.max.y, INT_MAX - 1) + 1};
}

exr_attr_box2i_t to_window(const Box& box) {
  exr_attr_box2i_t window{};
  window.min.x = box.x0;
  window.min.y = box.y0;
  window.max.x = box.x1 - 1;
  window.max.y = box.y1 - 1;
  return window;
}

}  // namespace

exr_context_initializer_t exr_settings(void* user_data) {
  exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
  settings.user_data = user_data;
  settings.error_handler_fn = [](exr_const_context_t, exr_result_t, const char* message) {
    if (first_message.empty()) first_message = message;
  };
  return settings;
}

void check_exr(exr_result_t result) {
  const std::string message = std::exchange(first_message, {});
  if (result == EXR_ERR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (result != EXR_ERR_SUCCESS)
    throw std::runtime_error(message.empty() ? exr_get_default_error_message(result) : message);
}

const std::vector<std::string>& exr_compressions() {
  static const std::vector<std::string> names{"none",  "rle", "zips", "zip",  "piz",
                                              "pxr24", "b44", "b44a", "dwaa", "dwab"};
  return names;
}

bool is_lossy_exr(std::string_view compression) {
  return compression.starts_with("pxr24") || compression.starts_with("b44") || compression.starts_with("dwa");
}

Part read_exr_part(exr_const_context_t context, int index) {
  Part part;
  exr_attr_box2i_t window{};
  check_exr(exr_get_data_window(context, index, &window));
  part.data = to_box(window);
  check_exr(exr_get_display_window(context, index, &window));
  part.display = to_box(window);
  exr_storage_t storage{};
  check_exr(exr_get_storage(context, index, &storage));
  part.tiled = storage == EXR_STORAGE_TILED;
  part.deep = storage != EXR_STORAGE_SCANLINE && !part.tiled;
  exr_compression_t compression{};
  check_exr(exr_get_compression(context, index, &compression));
  part.compression = compression < exr_compressions().size() ? exr_compressions()[compression] : "other";

  const exr_attr_chlist_t* channels = nullptr;
  check_exr(exr_get_channels(context, index, &channels));
  for (const exr_attr_chlist_entry_t& entry : std::span(channels->entries, channels->num_channels)) {
    const SampleType type = entry.pixel_type == EXR_PIXEL_UINT   ? SampleType::uint32
                            : entry.pixel_type == EXR_PIXEL_HALF ? SampleType::half
                                                                 : SampleType::float32;
    part.channels.push_back({entry.name.str, type, entry.p_linear != 0});
    part.subsampled = part.subsampled || entry.x_sampling != 1 || entry.y_sampling != 1;
  }
  std::int32_t count = 0;
  check_exr(exr_get_attribute_count(context, index, &count));
  for (int i = 0; i < count; ++i) {
    const exr_attribute_t* stored = nullptr;
    check_exr(exr_get_attribute_by_index(context, index, EXR_ATTR_LIST_SORTED_ORDER, i, &stored));
    Attribute attribute = to_attribute(*stored);
    if (attribute.name == "name") part.name = attribute.bytes;
    if (!layout_attributes.contains(attribute.name)) part.attributes.push_back(std::move(attribute));
  }
  return part;
}

void add_exr_part(exr_context_t context, const Part& part) {
  int index = 0;
  check_exr(exr_add_part(context, part.name.empty() ? nullptr : part.name.c_str(), EXR_STORAGE_SCANLINE, &index));
  const exr_attr_box2i_t display = to_window(part.display), data = to_window(part.data);
  const exr_attr_v2f_t centre{};
  const auto& names = exr_compressions();
  const auto compression =
      static_cast<exr_compression_t>(std::find(names.begin(), names.end(), part.compression) - names.begin());
  check_exr(exr_initialize_required_attr(context, index, &display, &data, 1, &centre, 1, EXR_LINEORDER_INCREASING_Y,
                                         compression));
  for (const Channel& channel : part.channels) {
    const exr_pixel_type_t type = channel.type == SampleType::uint32 ? EXR_PIXEL_UINT
                                  : channel.type == SampleType::half ? EXR_PIXEL_HALF
                                                                     : EXR_PIXEL_FLOAT;
    const auto treatment = channel.perceptually_linear ? EXR_PERCEPTUALLY_LINEAR : EXR_PERCEPTUALLY_LOGARITHMIC;
    check_exr(exr_add_channel(context, index, channel.name.c_str(), type, treatment, 1, 1));
  }
  for (const Attribute& attribute : part.attributes) {
    if (!layout_attributes.contains(attribute.name)) set_attribute(context, index, attribute);
  }
}

}  // namespace limn::io
