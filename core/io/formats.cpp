#include "core/io/formats.h"

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/codecs.h"
#include "core/io/exr_reader.h"
#include "core/io/exr_writer.h"

namespace limn::io {
namespace {

bool has(const auto& items, const auto& item) { return std::find(items.begin(), items.end(), item) != items.end(); }

std::unique_ptr<ImageReader> open_exr(const InputFile& file, int /*picture*/) {
  return std::make_unique<ExrReader>(file);
}

const std::vector<Format>& formats() {
  using enum SampleType;
  // clang-format off
  static const std::vector<Format> table{
      {"exr",      {"exr", "sxr"},  Alpha::premultiplied, "v/1\x01",      open_exr,  encode_exr,
                   {half, float32},          exr_compressions()},
      {"png",      {"png"},         Alpha::straight,      "\x89PNG",      open_png,  encode_png,
                   {uint8, uint16},          {"zip"}},
      {"tiff",     {"tif", "tiff"}, Alpha::as_marked,     "",             open_tiff, encode_tiff,
                   {uint8, uint16, float32}, {"none", "zip", "lzw", "packbits"}},
      {"jpeg",     {"jpg", "jpeg"}, Alpha::none,          "\xff\xd8\xff", open_jpeg, encode_jpeg,
                   {uint8},                  {"jpeg"}},
      {"tga",      {"tga", "tpic"}, Alpha::straight,      "",             nullptr,   nullptr,
                   {uint8},                  {"none", "rle"}},
      {"bmp",      {"bmp", "dib"},                              Alpha::straight},
      {"dds",      {"dds"},                                     Alpha::straight},
      {"ico",      {"ico"},                                     Alpha::straight},
      {"jpeg2000", {"jp2", "j2k", "j2c"},                       Alpha::straight},
      {"psd",      {"psd", "pdd", "psb"},                       Alpha::straight},
      {"sgi",      {"sgi", "rgb", "rgba", "bw", "int", "inta"}, Alpha::straight},
  };
  // clang-format on
  return table;
}

}  // namespace

bool Format::holds(SampleType type) const { return has(types, type); }

SampleType Format::nearest_type(SampleType type) const {
  if (holds(type)) return type;
  if (type == SampleType::uint8) return types.front();
  return holds(SampleType::float32) ? SampleType::float32 : SampleType::uint8;
}

void Format::check_compression(const std::string& text) const {
  const auto words = split(text, ':');
  if (words.size() > 2 || !has(compressions, words.front())) {
    throw usage_error("--compression: {} has no '{}'; it has {}", name, text,
                      list_some(compressions, compressions.size()));
  }
  const long long most = text.starts_with("zip")    ? 9
                         : text.starts_with("jpeg") ? 100
                         : text.starts_with("dwa")  ? 100000
                                                    : 0;
  if (words.size() == 1) return;
  if (most == 0) throw usage_error("--compression: {} takes no level", words.front());
  const long long level = to_integer(words.back()).value_or(-1), least = text.starts_with("jpeg") ? 1 : 0;
  if (level < least || level > most)
    throw usage_error("--compression: the level in '{}' is not from {} to {}", text, least, most);
}

const std::vector<Format>& output_formats() {
  static const std::vector<Format> written = [] {
    std::vector<Format> all = formats();
    std::erase_if(all, [](const Format& format) { return format.types.empty(); });
    return all;
  }();
  return written;
}

const Format* find_format(std::string_view name) {
  for (const Format& format : output_formats()) {
    if (has(format.extensions, lower_case(name))) return &format;
  }
  return nullptr;
}

Format format_of(const InputFile& file) {
  using namespace std::string_view_literals;
  if (file.size() == 0) throw std::runtime_error("the file is empty");
  std::string start(4, '\0');
  file.read_at(start.data(), start.size(), 0);
  for (const Format& format : formats()) {
    if (!format.signature.empty() && start.starts_with(format.signature)) return format;
  }
  std::string extension = lower_case(file.path().extension().string()).erase(0, 1);
  // Raw photographs start as TIFF does, so an extension outranks this.
  if (extension.empty() && has(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, start)) extension = "tiff";
  const auto found =
      std::ranges::find_if(formats(), [&](const Format& format) { return has(format.extensions, extension); });
  if (extension.empty() || (found != formats().end() && !found->signature.empty()))
    throw std::runtime_error("it does not start as an image does; it may be damaged or still being written");
  return found != formats().end() ? *found : Format{extension, {extension}};
}

}  // namespace limn::io
