// Holds ChunkDecoder and ChunkEncoder to a plain reading of the EXR format, over layouts and bytes from the fuzzer.
#include <Imath/half.h>
#include <fuzzer/FuzzedDataProvider.h>
#include <libdeflate.h>

#include "core/io/exr_chunk.h"
#include "tests/fuzz/checks.h"

namespace limn::fuzz {
namespace {

using Bytes = std::vector<std::uint8_t>;

/// The last chunk of a part, which may be short of lines.
struct Layout {
  io::Part part;
  int y = 0;

  int lines() const { return part.data.y1 - y; }
  std::size_t offset(std::size_t channel) const {
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < channel; ++i) bytes += io::byte_size(part.channels[i].type);
    return bytes * part.data.width();
  }
  std::size_t line_bytes() const { return offset(part.channels.size()); }
  std::size_t size() const { return line_bytes() * lines(); }
};

// Small enough that no buffer comes from the pool, whose blocks hide their bounds from the sanitizer.
Layout make_layout(FuzzedDataProvider& input) {
  Layout layout;
  io::Part& part = layout.part;
  part.compression = input.PickValueInArray({"zip", "zips", "none"});
  const int x0 = input.ConsumeIntegralInRange(-100, 100), y0 = input.ConsumeIntegralInRange(-100, 100);
  part.data = {x0, y0, x0 + input.ConsumeIntegralInRange(1, 80), y0 + input.ConsumeIntegralInRange(1, 32)};
  layout.y = part.data.y1 - 1 - (part.data.height() - 1) % io::lines_per_chunk(part);
  const int channels = input.ConsumeIntegralInRange(1, 6);
  for (int i = 0; i < channels; ++i) {
    using Type = io::SampleType;
    part.channels.push_back({std::to_string(i), input.PickValueInArray({Type::half, Type::float32, Type::uint32})});
  }
  return layout;
}

Bytes deflated(const Bytes& bytes) {
  static libdeflate_compressor* const deflater = libdeflate_alloc_compressor(1);
  Bytes stored(libdeflate_zlib_compress_bound(deflater, bytes.size()));
  const std::size_t size = libdeflate_zlib_compress(deflater, bytes.data(), bytes.size(), stored.data(), stored.size());
  return {stored.data(), stored.data() + size};
}

std::optional<Bytes> slow_unpack(const Layout& layout, const Bytes& stored) {
  static libdeflate_decompressor* const inflater = libdeflate_alloc_decompressor();
  const std::size_t size = layout.size();
  if (stored.size() == size) return stored;
  Bytes bytes(size), plain(size);
  if (layout.part.compression == "none" ||
      libdeflate_zlib_decompress(inflater, stored.data(), stored.size(), bytes.data(), size, nullptr) !=
          LIBDEFLATE_SUCCESS)
    return std::nullopt;
  for (std::size_t i = 1; i < size; ++i) bytes[i] = bytes[i - 1] + bytes[i] - 128;
  for (std::size_t i = 0; i < size; ++i) plain[i] = bytes[i / 2 + i % 2 * size / 2];
  return plain;
}

/// Writes one line of one channel as floats.
void slow_row(const Layout& layout, const Bytes& plain, int channel, int y, float* row) {
  const int size = io::byte_size(layout.part.channels[channel].type);
  const std::uint8_t* at = &plain[(y - layout.y) * layout.line_bytes() + layout.offset(channel)];
  for (int x = 0; x < layout.part.data.width(); ++x, at += size) {
    if (size == 2) row[x] = imath_half_to_float(at[0] | at[1] << 8);
    if (size == 4) std::memcpy(&row[x], at, size);
  }
}

void check_decoder(const Layout& layout, io::ChunkDecoder& decoder, const std::vector<int>& wanted,
                   const Bytes& stored) {
  const std::optional<Bytes> plain = slow_unpack(layout, stored);
  std::vector<float> expected(layout.part.data.width());
  int next_y = layout.y;
  try {
    decoder.decode(stored, layout.y, [&](int y, std::span<const float* const> rows) {
      require(plain.has_value(), "a damaged chunk gives no rows");
      require(y == next_y++ && rows.size() == wanted.size(), "the wanted rows come in order");
      for (std::size_t i = 0; i < rows.size(); ++i) {
        slow_row(layout, *plain, wanted[i], y, expected.data());
        require(std::memcmp(rows[i], expected.data(), expected.size() * sizeof(float)) == 0, "every bit is right");
      }
    });
    require(next_y == layout.part.data.y1, "every row comes");
  } catch (const std::runtime_error&) {
    require(!plain, "only a damaged chunk is refused");
  }
}

Bytes encoded(const Layout& layout, const Bytes& plain, int level) {
  const auto row = [&](int channel, int y, float* scratch) {
    slow_row(layout, plain, channel, y, scratch);
    return scratch;
  };
  const io::OutputPart part{layout.part, row};
  const std::string stored = io::ChunkEncoder(part, level).encode(layout.y);
  return {stored.begin(), stored.end()};
}

void check_chunks(FuzzedDataProvider& input) {
  const Layout layout = make_layout(input);
  std::vector<int> wanted(input.ConsumeIntegralInRange(0, 6));
  for (int& channel : wanted) channel = input.ConsumeIntegralInRange<int>(0, layout.part.channels.size() - 1);
  const int level = input.ConsumeIntegralInRange(1, 9);
  const Bytes noise = input.ConsumeRemainingBytes<std::uint8_t>();
  Bytes whole(layout.size());
  for (std::size_t i = 0; i < whole.size() && !noise.empty(); ++i) whole[i] = noise[i % noise.size()];

  const Bytes written = encoded(layout, whole, level);
  require(written.size() <= whole.size() && slow_unpack(layout, written) == whole, "the encoder keeps every bit");

  // Noise never passes zlib's checksum, so it is also deflated: at the right length, and at whatever length it has.
  io::ChunkDecoder decoder(layout.part, wanted);
  const Bytes cut(written.begin(), written.end() - 1);
  for (const Bytes& stored : {noise, deflated(whole), deflated(noise), whole, cut, written})
    check_decoder(layout, decoder, wanted, stored);
}

}  // namespace
}  // namespace limn::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider input(data, size);
  limn::fuzz::check_chunks(input);
  return 0;
}
