#pragma once

#include <tiffio.h>

#include <optional>
#include <string>

#include "core/io/input_file.h"

/// What the TIFF reader and writer share of libtiff.
namespace limn::io::tiff {

struct Compression {
  const char* name;
  int code;
};
inline constexpr Compression compressions[] = {{"none", COMPRESSION_NONE},
                                               {"zip", COMPRESSION_ADOBE_DEFLATE},
                                               {"zip", COMPRESSION_DEFLATE},
                                               {"lzw", COMPRESSION_LZW},
                                               {"packbits", COMPRESSION_PACKBITS}};

struct MatrixTag {
  const char* name;
  int number;
};
inline constexpr MatrixTag matrix_tags[] = {{"worldtocamera", TIFFTAG_PIXAR_MATRIX_WORLDTOCAMERA},
                                            {"worldtoscreen", TIFFTAG_PIXAR_MATRIX_WORLDTOSCREEN}};

/// An open TIFF, for one thread. The library's errors become std::runtime_error, and so does a
/// warning that it is making up pixels.
class File {
 public:
  /// Reads that directory of `input`, which must outlive it.
  File(const InputFile& input, int directory);
  /// Writes to memory; `mode` is libtiff's.
  explicit File(const char* mode);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  TIFF* get() const { return tiff_; }
  /// Throws if the call failed, or if the library has complained.
  void check(bool succeeded) const;

  template <class Value>
  std::optional<Value> field(int tag) const {
    Value value{};
    return TIFFGetField(tiff_, tag, &value) != 0 ? std::optional(value) : std::nullopt;
  }
  /// A tag whose value is a 32-bit count of bytes and a pointer; empty if it is not there.
  std::string_view block(int tag) const;
  void set(int tag, auto... values) { check(TIFFSetField(tiff_, tag, values...) != 0); }

  std::string& written() { return written_; }

 private:
  File(const InputFile* input, const char* mode);
  std::uint64_t size() const { return input_ != nullptr ? input_->size() : written_.size(); }

  const InputFile* input_ = nullptr;
  std::string written_;
  std::uint64_t offset_ = 0;
  char complaint_[256]{};
  TIFF* tiff_ = nullptr;
};

}  // namespace limn::io::tiff
