#include "core/io/tiff/library.h"

#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "core/io/file_ends.h"

namespace limn::io::tiff {
namespace {

File& self(void* handle) { return *static_cast<File*>(handle); }

}  // namespace

File::File(const InputFile& input, int directory) : File(&input, "rm") {
  if (directory != 0 && TIFFSetDirectory(tiff_, directory) == 0) check(false);
  complaint_[0] = '\0';
}

File::File(const char* mode) : File(nullptr, mode) {}

File::~File() { TIFFCleanup(tiff_); }

File::File(const InputFile* input, const char* mode) : input_(input) {
  const auto read = [](thandle_t handle, void* out, tmsize_t count) -> tmsize_t {
    File& file = self(handle);
    const std::int64_t done = file.input_ != nullptr ? file.input_->try_read_at(out, count, file.offset_) : 0;
    if (done > 0) file.offset_ += done;
    return done;
  };
  const auto write = [](thandle_t handle, void* bytes, tmsize_t count) -> tmsize_t {
    File& file = self(handle);
    try {
      if (file.written_.size() < file.offset_) file.written_.resize(file.offset_);
      file.written_.replace(file.offset_, count, static_cast<const char*>(bytes), count);
    } catch (const std::bad_alloc&) {
      return -1;
    }
    file.offset_ += count;
    return count;
  };
  const auto seek = [](thandle_t handle, toff_t offset, int from) -> toff_t {
    File& file = self(handle);
    if (from == SEEK_CUR) offset += file.offset_;
    if (from == SEEK_END) offset += file.size();
    return file.offset_ = offset;
  };
  const auto on_error = [](TIFF*, void* handle, const char*, const char* format, va_list values) {
    File& file = self(handle);
    if (file.complaint_[0] == '\0') std::vsnprintf(file.complaint_, sizeof file.complaint_, format, values);
    return 1;
  };
  const auto on_warning = [](TIFF*, void* handle, const char*, const char* format, va_list values) {
    char text[sizeof complaint_];
    std::vsnprintf(text, sizeof text, format, values);
    if (std::strstr(text, "remature end") != nullptr)  // libjpeg's words.
      std::snprintf(self(handle).complaint_, sizeof complaint_, "%s", unfinished);
    return 1;
  };
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
  tiff_ = TIFFClientOpenExt(
      "TIFF", mode, this, read, write, seek, [](thandle_t) { return 0; },
      [](thandle_t handle) -> toff_t { return self(handle).size(); }, nullptr, nullptr, options.get());
  if (tiff_ == nullptr) check(false);
  complaint_[0] = '\0';  // A tag that the library could do without.
}

void File::check(bool succeeded) const {
  if (complaint_[0] != '\0') throw std::runtime_error(complaint_);
  if (!succeeded) throw std::runtime_error("the file is damaged");
}

std::string_view File::block(int tag) const {
  std::uint32_t size = 0;
  const char* bytes = nullptr;
  return TIFFGetField(tiff_, tag, &size, &bytes) != 0 ? std::string_view(bytes, size) : std::string_view();
}

}  // namespace limn::io::tiff
