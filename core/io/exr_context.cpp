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

const std::set<std::string_view> layout_attributes{
    "channels", "chunkCount", "compression", "dataWindow", "displayWindow", "lineOrder", "name", "tiles", "type"};

struct Compression {
  std::string_view name;
  int chunk_rows;
  bool lossy = false, written = true;
};
/// In the order of their codes.
constexpr Compression compressions[] = {{"none", 1},
                                        {"rle", 1},
                                        {"zips", 1},
                                        {"zip", 16},
                                        {"piz", 32},
                                        {"pxr24", 16, true},
                                        {"b44", 32, true},
                                        {"b44a", 32, true},
                                        {"dwaa", 32, true},
                                        {"dwab", 256, true},
                                        {"htj2k256", 256, false, false},
                                        {"htj2k32", 32, false, false}};

const Compression* find_compression(std::string_view name) {
  return std::ranges::find(compressions, name, &Compression::name);
}

Box to_box(const exr_attr_box2i_t& window) {
  return {window.min.x, window.min.y, std::min(window.max.x, INT_MAX - 1) + 1, std::min(window.max.y, INT_MAX - 1) + 1};
}

std::string_view compression_of(std::size_t code) {
  return code < std::size(compressions) ? compressions[code].name : "other";
}

Part read_part(exr_const_context_t context, int index) {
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
  part.compression = "zip";  // The library's choice for a header that names none.

  const exr_attr_chlist_t* channels = nullptr;
  check_exr(exr_get_channels(context, index, &channels));
  for (const exr_attr_chlist_entry_t& entry : std::span(channels->entries, channels->num_channels)) {
    const SampleType type = entry.pixel_type == EXR_PIXEL_UINT   ? SampleType::uint32
                            : entry.pixel_type == EXR_PIXEL_HALF ? SampleType::half
                                                                 : SampleType::float32;
    part.channels.push_back({entry.name.str, type, entry.p_linear != 0});
    part.subsampled = part.subsampled || entry.x_sampling != 1 || entry.y_sampling != 1;
  }
  return part;
}

/// Each is a size and then that many bytes.
std::vector<std::string> split_strings(std::string_view bytes) {
  std::vector<std::string> strings;
  for (std::uint32_t size = 0; bytes.size() >= sizeof size; bytes.remove_prefix(sizeof size + strings.back().size())) {
    std::memcpy(&size, bytes.data(), sizeof size);
    strings.emplace_back(bytes.substr(sizeof size, size));
  }
  return strings;
}

/// Takes the attributes of the header at `offset` as they are stored, and returns where the next header starts. The
/// library has checked them, but what it gives varies: it drops a `version` other than 1, takes a compression that it
/// does not know for ZIP, and unpacks more types with each release.
std::uint64_t read_attributes(const InputFile& file, std::uint64_t offset, Part& part) {
  const auto next_text = [&] {
    char text[257]{};
    file.read_at(text, sizeof text - 1, offset);
    offset += std::strlen(text) + 1;
    return std::string(text);
  };
  std::map<std::string, Attribute> by_name;
  for (std::string name = next_text(); !name.empty(); name = next_text()) {
    Attribute attribute{name, next_text(), {}};
    std::uint32_t size = 0;
    offset += file.read_at(&size, sizeof size, offset);
    if (offset + size > file.size()) throw std::runtime_error("its header is damaged");
    attribute.bytes.resize(size);
    offset += file.read_at(attribute.bytes.data(), size, offset);
    if (attribute.type == "stringvector") attribute.strings = split_strings(std::exchange(attribute.bytes, {}));
    by_name.emplace(name, std::move(attribute));
  }
  for (auto& [name, attribute] : by_name) {
    if (name == "compression") part.compression = compression_of(static_cast<unsigned char>(attribute.bytes[0]));
    if (name == "name") part.name = attribute.bytes;
    if (name == "tiles") part.stray_tiles = !part.tiled && !part.deep;
    if (!layout_attributes.contains(name)) part.attributes.push_back(std::move(attribute));
  }
  return offset;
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
  static const std::vector<std::string> names = [] {
    std::vector<std::string> written;
    for (const Compression& compression : compressions) {
      if (compression.written) written.emplace_back(compression.name);
    }
    return written;
  }();
  return names;
}

bool is_lossy_exr(std::string_view compression) {
  const Compression* found = find_compression(compression.substr(0, compression.find(':')));
  return found != std::end(compressions) && found->lossy;
}

bool can_decode_exr(std::string_view compression) {
  const std::ptrdiff_t code = find_compression(compression) - compressions;
  return code < std::min<std::ptrdiff_t>(std::ssize(compressions), EXR_COMPRESSION_LAST_TYPE);
}

int exr_compression_code(std::string_view compression) {
  const Compression* found = find_compression(compression);
  if (found == std::end(compressions)) throw std::runtime_error("EXR has no compression " + std::string(compression));
  return static_cast<int>(found - compressions);
}

int exr_chunk_rows(std::string_view compression) { return compressions[exr_compression_code(compression)].chunk_rows; }

bool describes_exr_layout(std::string_view attribute) { return layout_attributes.contains(attribute); }

std::vector<Part> read_exr_parts(exr_const_context_t context, const InputFile& file) {
  int count = 0;
  check_exr(exr_get_count(context, &count));
  std::vector<Part> parts;
  std::uint64_t offset = 8;  // After the magic number and the version.
  for (int index = 0; index < count; ++index) {
    parts.push_back(read_part(context, index));
    offset = read_attributes(file, offset, parts.back());
  }
  // Each part's table of chunks follows the one before, so a miscount spoils them all.
  const bool any_stray = std::ranges::any_of(parts, &Part::stray_tiles);
  for (Part& part : parts) part.stray_tiles = any_stray;
  return parts;
}

}  // namespace limn::io
