// The module's entry point, with the one small service that is neither reading nor writing.
#include <OpenImageIO/imagebufalgo.h>

#include <algorithm>
#include <clocale>
#include <stdexcept>

#include "core/io/general_route.h"
#include "core/io/oiio/reader.h"
#include "core/io/oiio/writer.h"

// The C library's own, which drops accents. With conda's libraries <iconv.h> is GNU libiconv's, which spells them out.
extern "C" {
void* iconv_open(const char* to, const char* from);
std::size_t iconv(void* converter, char** from, std::size_t* unread, char** to, std::size_t* room);
int iconv_close(void* converter);
}

namespace limn::io::oiio {
namespace {

/// OpenImageIO 2.4 garbles every other character. Those with no likeness in ASCII become "?".
std::string in_ascii(std::string text) {
  static const auto utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);  // It holds the transliterations.
  const auto previous = uselocale(utf8);
  std::string ascii(4 * text.size(), '\0');
  char *from = text.data(), *to = ascii.data();
  std::size_t unread = text.size(), room = ascii.size();
  void* converter = iconv_open("ASCII//TRANSLIT", "UTF-8");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  uselocale(previous);
  ascii.resize(ascii.size() - room);
  return ascii;
}

class Module final : public GeneralRoute {
 public:
  explicit Module(int threads) {
    OIIO::attribute("threads", threads);
    OIIO::attribute("exr_threads", -1);  // OpenEXR's pool is global, and limn runs that library on its own threads.
    OIIO::attribute("try_all_readers", 0);
    OIIO::attribute("font_searchpath", LIMN_FONT_FOLDER);
  }

  std::unique_ptr<ImageReader> open(const std::string& path, const std::string& format, int picture,
                                    const Contents& contents) const override {
    return oiio::open(path, format, picture, contents);
  }

  std::string encode(const Encoding& encoding, const OutputPart& part) const override {
    return oiio::encode(encoding, part);
  }

  MetadataBlocks jpeg_metadata(const Part& part, bool srgb) const override { return oiio::jpeg_metadata(part, srgb); }

  std::vector<float> draw_text(const std::string& text, int width, int height) const override {
    std::vector<float> coverage(static_cast<std::size_t>(width) * height);
    OIIO::ImageBuf canvas(OIIO::ImageSpec(width, height, 1, OIIO::TypeFloat), coverage.data());
    const int size = height * 2 / 3;
    const std::string ascii = in_ascii(text);
    // Long names are paths, which differ at the end.
    const int left = std::min(0, width - OIIO::ImageBufAlgo::text_size(ascii, size, "DejaVuSans").xend);
    if (!ascii.empty() &&
        !OIIO::ImageBufAlgo::render_text(canvas, left, height * 3 / 4, ascii, size, "DejaVuSans", 1.0f)) {
      throw std::runtime_error("labels need the DejaVu Sans font (Debian's fonts-dejavu-core): " + canvas.geterror());
    }
    return coverage;
  }
};

}  // namespace
}  // namespace limn::io::oiio

__attribute__((visibility("default"))) const limn::io::GeneralRoute* limn_general_route(int threads) {
  static const limn::io::oiio::Module module(threads);
  return &module;
}
