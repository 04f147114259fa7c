#pragma once

#include <cstdio>  // jpeglib.h needs FILE.

#include <jpeglib.h>

#include <jerror.h>

#include "core/io/file_ends.h"
#include "core/io/long_jump.h"

/// What the JPEG reader and writer share of libjpeg.
namespace limn::io::jpeg {

inline constexpr int exif_marker = JPEG_APP0 + 1, profile_marker = JPEG_APP0 + 2, iptc_marker = JPEG_APP0 + 13;
inline constexpr std::size_t longest_marker = 65533;

/// Takes the place of libjpeg's own handlers, which print and end the process. A warning is an error too: it means
/// that the library is about to make up pixels.
struct Errors : jpeg_error_mgr {
  LongJump jump;

  Errors() : jpeg_error_mgr{} {
    jpeg_std_error(this);
    error_exit = [](j_common_ptr codec) {
      char message[JMSG_LENGTH_MAX];
      codec->err->format_message(codec, message);
      static_cast<Errors*>(codec->err)->jump.fail(codec->err->msg_code == JWRN_JPEG_EOF ? unfinished : message);
    };
    emit_message = [](j_common_ptr codec, int level) {
      if (level < 0) codec->err->error_exit(codec);
    };
  }
};

}  // namespace limn::io::jpeg
