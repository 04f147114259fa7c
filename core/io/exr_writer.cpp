// The header is laid out here, because an attribute already holds the bytes that the file stores, while OpenEXR's C
// library refuses or changes some that other programs write.
#include "core/io/exr_writer.h"

#include <array>
#include <atomic>
#include <map>

#include "core/io/codecs.h"
#include "core/io/exr_library.h"
#include "core/io/exr_reader.h"
#include "core/io/metadata.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

namespace limn::io {
namespace {

constexpr std::size_t longest_short_name = 31, longest_name = 255;

struct StoredPart {
  Part layout;
  std::vector<std::string> chunks;
};

/// DWA is lossy in the channels that it takes for colour, by the end of their names.
std::vector<int> lossy_dwa_channels(const Part& layout) {
  std::vector<int> lossy;
  for (int c = 0; c < std::ssize(layout.channels); ++c) {
    const Channel& channel = layout.channels[c];
    const std::string suffix = channel.name.substr(channel.name.rfind('.') + 1);
    const bool is_color = std::ranges::count(std::array{"R", "G", "B", "Y", "RY", "BY"}, suffix) > 0;
    if (is_color && channel.type != SampleType::uint32) lossy.push_back(c);
  }
  return lossy;
}

/// DWA works in half floats, where its ripples can carry a bright value past the largest, to infinity. How far they go
/// depends on the level and the picture. So a chunk that is bright enough to be in danger is decoded again, and its
/// brightest values are lowered, a step at a time, until they stay finite.
void keep_dwa_finite(const OutputPart& part, int top, int bottom, int level, std::string& chunk) {
  constexpr float safe = 1000, step = 0.85f;
  const int width = part.layout.data.width();
  const std::vector<int> lossy = lossy_dwa_channels(part.layout);
  std::vector<float> row(width);
  float ceiling = 0;
  for (const int c : lossy) {
    for (int y = top; y < bottom; ++y) {
      for (const float value : std::span(part.row(c, y, row.data()), width))
        ceiling = std::max(ceiling, std::abs(value));
    }
  }
  const auto clamped_row = [&](int c, int y, float* scratch) -> const float* {
    const float* values = part.row(c, y, scratch);
    if (std::ranges::count(lossy, c) == 0) return values;
    std::transform(values, values + width, scratch, [&](float value) { return std::clamp(value, -ceiling, ceiling); });
    return scratch;
  };
  for (ceiling = std::min(ceiling, largest_half); ceiling > safe; ceiling *= step) {
    const InputFile file = InputFile::in_memory(encode_with_library({part.layout, clamped_row}, top, bottom, level));
    ExrReader reader(file);
    reader.read_stored_chunk(0, top, chunk);
    std::atomic<bool> is_finite = true;
    reader.read(0, lossy_dwa_channels(reader.header().parts[0]), [&](int, std::span<const float* const> rows) {
      for (const float* values : rows) {
        if (!kernels::all_finite(values, width)) is_finite = false;
      }
    });
    if (is_finite) return;
  }
}

StoredPart compress(const OutputPart& part, const Encoding& encoding) {
  const Box& data = part.layout.data;
  const int rows = exr_chunk_rows(part.layout.compression), count = (data.height() + rows - 1) / rows;
  StoredPart stored{part.layout, std::vector<std::string>(count)};
  if (in_fast_lane(part.layout)) {
    // libdeflate's level 1 is as small as zlib's level 4, which is OpenEXR's default.
    const int level = compression_level(encoding, 1);
    kernels::parallel_ranges(0, count, 32 / rows, [&](int first, int last) {
      ChunkEncoder encoder(part, level);
      for (int i = first; i < last; ++i) stored.chunks[i] = encoder.encode(data.y0 + i * rows);
    });
    return stored;
  }
  constexpr int usual_dwa_level = 45, rows_worth_a_codec = 256;
  const int level = compression_level(encoding, usual_dwa_level);
  const auto top_of = [&](int chunk) { return std::min(data.y1, data.y0 + chunk * rows); };
  kernels::parallel_ranges(0, count, rows_worth_a_codec / rows, [&](int first, int last) {
    const InputFile file = InputFile::in_memory(encode_with_library(part, top_of(first), top_of(last), level));
    const ExrReader reader(file);
    for (int i = first; i < last; ++i) {
      reader.read_stored_chunk(0, top_of(i), stored.chunks[i]);
      if (part.layout.compression.starts_with("dwa"))
        keep_dwa_finite(part, top_of(i), top_of(i + 1), level, stored.chunks[i]);
    }
  });
  return stored;
}

template <class Number>
std::string bytes_of(std::initializer_list<Number> numbers) {
  return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}

std::string sized(const std::string& bytes) { return bytes_of({static_cast<int>(bytes.size())}) + bytes; }

std::string channel_list(const Part& layout) {
  std::map<std::string, std::string> by_name;
  for (const Channel& channel : layout.channels) {
    int type = EXR_PIXEL_FLOAT;
    if (channel.type == SampleType::half) type = EXR_PIXEL_HALF;
    if (channel.type == SampleType::uint32) type = EXR_PIXEL_UINT;
    const bool is_new =
        by_name.emplace(channel.name, bytes_of({type, channel.perceptually_linear ? 1 : 0, 1, 1})).second;
    if (!is_new || channel.name.empty() || channel.name.size() > longest_name)
      throw std::runtime_error("the channel name '" + channel.name + "' is used twice, empty or too long for EXR");
  }
  std::string list;
  for (const auto& [name, description] : by_name) list += name + '\0' + description;
  return list + '\0';
}

/// By name, as they are stored.
std::map<std::string, Attribute> header_attributes(const StoredPart& part, bool multipart) {
  const Part& layout = part.layout;
  std::map<std::string, Attribute> all;
  const auto put = [&](const char* name, const char* type, std::string bytes) {
    all[name] = {name, type, std::move(bytes)};
  };
  const auto window = [](const Box& box) { return bytes_of({box.x0, box.y0, box.x1 - 1, box.y1 - 1}); };
  put(pixel_aspect_name, "float", bytes_of({1.0f}));
  put("screenWindowCenter", "v2f", bytes_of({0.0f, 0.0f}));
  put("screenWindowWidth", "float", bytes_of({1.0f}));
  for (const Attribute& attribute : layout.attributes) {
    const auto required = all.find(attribute.name);
    const bool fits = !attribute.name.empty() && attribute.name.size() <= longest_name &&
                      (required == all.end() || required->second.type == attribute.type);
    if (fits && !describes_exr_layout(attribute.name)) all[attribute.name] = attribute;
  }
  put("channels", "chlist", channel_list(layout));
  put("compression", "compression", {static_cast<char>(exr_compression_code(layout.compression))});
  put("dataWindow", "box2i", window(layout.data));
  put("displayWindow", "box2i", window(layout.display));
  put("lineOrder", "lineOrder", {static_cast<char>(EXR_LINEORDER_INCREASING_Y)});
  put("type", "string", "scanlineimage");
  if (!layout.name.empty() || multipart) put("name", "string", layout.name);
  if (multipart) put("chunkCount", "int", bytes_of({static_cast<int>(part.chunks.size())}));
  return all;
}

std::string headers(const std::vector<StoredPart>& parts) {
  constexpr int magic = 20000630, version = 2, long_names_flag = 0x400, multipart_flag = 0x1000;
  const bool multipart = parts.size() > 1;
  std::size_t longest = 0;
  std::string text;
  for (const StoredPart& part : parts) {
    for (const auto& [name, attribute] : header_attributes(part, multipart)) {
      std::string value = attribute.bytes;
      for (const std::string& item : attribute.strings) value += sized(item);
      text += name + '\0' + attribute.type + '\0' + sized(value);
      longest = std::max({longest, name.size(), attribute.type.size()});
    }
    for (const Channel& channel : part.layout.channels) longest = std::max(longest, channel.name.size());
    text += '\0';
  }
  if (multipart) text += '\0';
  const int flags = (longest > longest_short_name ? long_names_flag : 0) | (multipart ? multipart_flag : 0);
  return bytes_of({magic, version | flags}) + text;
}

/// The headers, then each chunk's offset, then each chunk after its part, its row and its size.
std::string assemble(std::vector<StoredPart>& parts) {
  const std::size_t leader_size = sizeof(int) * (parts.size() > 1 ? 3 : 2);
  std::string file = headers(parts);
  std::uint64_t offset = file.size();
  for (const StoredPart& part : parts) offset += part.chunks.size() * sizeof offset;
  for (const StoredPart& part : parts) {
    for (const std::string& chunk : part.chunks) {
      file += bytes_of({offset});
      offset += leader_size + chunk.size();
    }
  }
  file.reserve(offset);
  for (int index = 0; index < std::ssize(parts); ++index) {
    int y = parts[index].layout.data.y0;
    for (std::string& chunk : parts[index].chunks) {
      if (parts.size() > 1) file += bytes_of({index});
      file.append(bytes_of({y, static_cast<int>(chunk.size())})).append(chunk);
      std::string().swap(chunk);
      y += exr_chunk_rows(parts[index].layout.compression);
    }
  }
  return file;
}

}  // namespace

std::optional<std::string> encode_exr(const Encoding& encoding, std::span<const OutputPart> parts) {
  std::vector<StoredPart> stored;
  for (OutputPart part : parts) {
    part.layout.compression = compression_name(encoding, "zip");
    part.layout.tiled = part.layout.stray_tiles = false;
    stored.push_back(compress(part, encoding));
  }
  return assemble(stored);
}

}  // namespace limn::io
