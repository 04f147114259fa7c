#pragma once

#include <memory>

#include "core/io/image.h"

namespace limn::io {

/// The contents of a JPEG's markers; each is empty if there is nothing to say.
struct MetadataBlocks {
  std::string exif, xmp, iptc;
};

/// What limn needs of OpenImageIO. It lives in a module, because loading its 260 libraries takes longer than a
/// whole frame does in the fast lane. Failures are std::runtime_error.
class GeneralRoute {
 public:
  using Contents = std::function<std::shared_ptr<const std::string>()>;

  virtual ~GeneralRoute() = default;
  /// `format` is a format's name or extension. `picture` is 0, or one of ImageReader::other_pictures.
  virtual std::unique_ptr<ImageReader> open(const std::string& path, const std::string& format, int picture,
                                            const Contents& contents) const = 0;
  virtual std::string encode(const Encoding& encoding, const OutputPart& part) const = 0;
  virtual MetadataBlocks jpeg_metadata(const Part& part, bool srgb) const = 0;
  /// The coverage of one line of UTF-8 text, by rows. It is spelled in ASCII, and loses its start if too long.
  virtual std::vector<float> draw_text(const std::string& text, int width, int height) const = 0;
};

/// Loads the module on first use. Throws a file Error if it cannot.
const GeneralRoute& general_route();

}  // namespace limn::io

/// The module's one export.
extern "C" const limn::io::GeneralRoute* limn_general_route(int threads);
