#pragma once

#include <span>

#include "core/io/image_io.h"

namespace limn::compare {

using kernels::Box;
using kernels::Plane;

/// A channel of any part of a file.
struct FileChannel {
  /// Unique in the file: the stored name, after the part's if the file has several and the name alone says too little.
  std::string name;
  std::string stored_name;
  int part = 0, index = 0;
  io::SampleType type = io::SampleType::float32;
  bool is_id = false;  ///< uint32, or a Cryptomatte hash.

  /// Stored as 8 or 16 bits that stand for 0..1.
  bool is_quantised() const { return type == io::SampleType::uint8 || type == io::SampleType::uint16; }
  /// A sample from a row, as a number.
  double value(float sample) const;
};

/// An open image, seen as one list of channels.
class ImageFile {
 public:
  /// Throws a file Error.
  explicit ImageFile(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  std::string name() const { return io::display_name(path_); }
  io::ImageReader& reader() const { return *reader_; }
  /// By part and layer; within a layer R, G, B and A come first.
  const std::vector<FileChannel>& channels() const { return channels_; }
  const io::Part& part_of(const FileChannel& channel) const { return reader_->header().parts[channel.part]; }
  /// Each over its part's data window.
  std::vector<Plane> read(std::span<const FileChannel> channels) const;

 private:
  std::filesystem::path path_;
  std::unique_ptr<io::ImageReader> reader_;
  std::vector<FileChannel> channels_;
};

/// What comes before the name's last dot.
std::string_view layer_of(std::string_view name);

enum class Component { red, green, blue, alpha, other };
/// By what follows the last dot: R, r or red, and so on.
Component component_of(std::string_view name);

/// Whether `wanted` is the channel's name, its layer or part, or a wildcard for its name.
bool answers_to(const FileChannel& channel, const std::string& wanted);

}  // namespace limn::compare
