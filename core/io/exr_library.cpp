#include "core/io/exr_library.h"

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfOutputPart.h>  // Or clang-tidy takes its forward declaration for a slip of limn's OutputPart.
#include <ImfStdIO.h>
#include <ImfTiledInputPart.h>
#include <oneapi/tbb/enumerable_thread_specific.h>

#include "core/io/exr_context.h"
#include "kernels/image/packing.h"
#include "kernels/image/parallel.h"
#include "kernels/image/plane.h"

namespace limn::io {
namespace {

constexpr int no_threads = 0;
constexpr int fewest_band_rows = 16;

/// `meaning` goes before the library's own message.
void translating_errors(const std::string& meaning, const std::function<void()>& action) {
  try {
    action();
  } catch (const Iex::BaseExc& error) {
    const std::string_view message = error.what(), no_name = "\"\". ";  // It starts by naming the stream.
    const std::size_t name = message.rfind(no_name);
    throw std::runtime_error(meaning + ": " +
                             std::string(message.substr(name == std::string::npos ? 0 : name + no_name.size())));
  }
}

Imath::Box2i to_window(const Box& box) { return {{box.x0, box.y0}, {box.x1 - 1, box.y1 - 1}}; }

Imf::PixelType to_pixel_type(SampleType type) {
  if (type == SampleType::uint32) return Imf::UINT;
  return type == SampleType::half ? Imf::HALF : Imf::FLOAT;
}

/// The plane's rows from `first`, standing for the rows of `band`.
Imf::Slice slice_of(Imf::PixelType type, kernels::Plane& plane, int first, const Box& band) {
  return Imf::Slice::Make(type, plane.row(first), to_window(band), 0, plane.stride() * sizeof(float));
}

class Stream final : public Imf::IStream {
 public:
  explicit Stream(const InputFile& file) : Imf::IStream(""), file_(file) {}

  using Imf::IStream::read;
  /// OpenEXR 3.4 reads past the end of a small file on purpose, and then asks how far it got.
  bool read(char* out, int count) override {
    const std::int64_t done = file_.try_read_at(out, count, offset_);
    offset_ += std::max<std::int64_t>(done, 0);
    if (done != count) throw Iex::InputExc("its end is missing");
    return offset_ < file_.size();
  }
  std::uint64_t tellg() override { return offset_; }
  void seekg(std::uint64_t offset) override { offset_ = offset; }

 private:
  const InputFile& file_;
  std::uint64_t offset_ = 0;
};

/// From 3.3 on, OpenEXR also prints each error that it throws, unless it is given a handler.
Imf::MultiPartInputFile open_quietly(Stream& stream) {
#if OPENEXR_VERSION_MAJOR == 3 && OPENEXR_VERSION_MINOR < 3
  return {stream, no_threads, /*reconstructChunkOffsetTable=*/false};
#else
  Imf::ContextInitializer settings;
  settings.setInputStream(&stream).disableChunkReconstruction(true);
  settings.setErrorHandler([](exr_const_context_t, exr_result_t, const char*) {});
  return {"EXR", settings, no_threads};
#endif
}

/// One thread's codec and buffers. A band is a row of tiles, or whole chunks of scanlines.
class BandDecoder {
 public:
  BandDecoder(const InputFile& file, int index, const Part& layout, std::span<const int> channels)
      : stream_(file), file_(open_quietly(stream_)), index_(index), layout_(layout), channels_(channels) {
    const Imf::Header& header = file_.header(index);
    if (header.dataWindow() != to_window(layout.data)) throw std::runtime_error(file_changed);
    rows_ = layout.tiled ? static_cast<int>(std::min<unsigned>(header.tileDescription().ySize, layout.data.height()))
                         : std::max(fewest_band_rows, exr_chunk_rows(layout.compression));
    floats_ = kernels::Plane::scratch(layout.data.width(), rows_ * static_cast<int>(channels.size()));
  }

  int bands() const { return (layout_.data.height() + rows_ - 1) / rows_; }

  void decode(int number, const RowSink& sink) {
    const Box& data = layout_.data;
    const Box band{data.x0, data.y0 + number * rows_, data.x1, std::min(data.y1, data.y0 + (number + 1) * rows_)};
    if (layout_.tiled) {
      Imf::TiledInputPart part(file_, index_);
      part.setFrameBuffer(frame_for(band));
      part.readTiles(0, part.numXTiles() - 1, number, number, 0, 0);
    } else {
      Imf::InputPart part(file_, index_);
      part.setFrameBuffer(frame_for(band));
      part.readPixels(band.y0, band.y1 - 1);
    }
    std::vector<const float*> rows(channels_.size());
    for (int y = band.y0; y < band.y1; ++y) {
      for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = floats_.row(first_row(channels_[i]) + y - band.y0);
      sink(y, rows);
    }
  }

 private:
  /// A channel that is wanted twice is decoded once.
  int first_row(int channel) const {
    return rows_ * static_cast<int>(std::ranges::find(channels_, channel) - channels_.begin());
  }

  Imf::FrameBuffer frame_for(const Box& band) {
    Imf::FrameBuffer frame;
    for (const int index : channels_) {
      const Channel& channel = layout_.channels.at(index);
      const Imf::PixelType type = channel.type == SampleType::uint32 ? Imf::UINT : Imf::FLOAT;
      frame.insert(channel.name, slice_of(type, floats_, first_row(index), band));
    }
    return frame;
  }

  Stream stream_;
  Imf::MultiPartInputFile file_;
  int index_, rows_ = 0;
  const Part& layout_;
  std::span<const int> channels_;
  kernels::Plane floats_;
};

Imf::Header header_for(const Part& layout, const Box& data, int dwa_level) {
  Imf::Header header(to_window(data), to_window(data));
  header.compression() = static_cast<Imf::Compression>(exr_compression_code(layout.compression));
  header.dwaCompressionLevel() = static_cast<float>(dwa_level);
  for (const Channel& channel : layout.channels)
    header.channels().insert(channel.name,
                             Imf::Channel(to_pixel_type(channel.type), 1, 1, channel.perceptually_linear));
  return header;
}

}  // namespace

void read_with_library(const InputFile& file, int index, const Part& layout, std::span<const int> channels,
                       const RowSink& sink) {
  // A codec's buffers are large, so each thread keeps its own.
  tbb::enumerable_thread_specific<std::unique_ptr<BandDecoder>> decoders;
  const auto decoder = [&]() -> BandDecoder& {
    std::unique_ptr<BandDecoder>& mine = decoders.local();
    if (!mine) mine = std::make_unique<BandDecoder>(file, index, layout, channels);
    return *mine;
  };
  translating_errors("the file is damaged, cut short or still being written", [&] {
    kernels::parallel_ranges(0, decoder().bands(), 1, [&](int first, int last) {
      for (int band = first; band < last; ++band) decoder().decode(band, sink);
    });
  });
}

std::string encode_with_library(const OutputPart& part, int top, int bottom, int dwa_level) {
  const Part& layout = part.layout;
  const int width = layout.data.width(), count = static_cast<int>(layout.channels.size());
  kernels::Plane rows = kernels::Plane::scratch(width, count + 1);
  Imf::StdOSStream stream;
  translating_errors("OpenEXR cannot compress it", [&] {
    Imf::OutputFile file(stream, header_for(layout, {layout.data.x0, top, layout.data.x1, bottom}, dwa_level),
                         no_threads);
    for (int y = top; y < bottom; ++y) {
      Imf::FrameBuffer frame;
      for (int c = 0; c < count; ++c) {
        const float* row = part.row(c, y, rows.row(count));
        const Imf::PixelType type = to_pixel_type(layout.channels[c].type);
        if (type == Imf::HALF) {
          kernels::floats_to_halves(row, reinterpret_cast<std::uint16_t*>(rows.row(c)), width);
        } else {
          std::memcpy(rows.row(c), row, width * sizeof(float));
        }
        frame.insert(layout.channels[c].name, slice_of(type, rows, c, {layout.data.x0, y, layout.data.x1, y + 1}));
      }
      file.setFrameBuffer(frame);
      file.writePixels(1);
    }
  });
  return stream.str();
}

}  // namespace limn::io
