#pragma once

#include <openexr.h>

#include <memory>

#include "core/io/image.h"

/// What the EXR reader and writer share of OpenEXR's C library.
namespace limn::io {

struct FinishExr {
  void operator()(exr_context_t context) const { exr_finish(&context); }
};
using ExrContext = std::unique_ptr<std::remove_pointer_t<exr_context_t>, FinishExr>;

/// Settings under which the library's messages reach check_exr instead of stderr.
exr_context_initializer_t exr_settings(void* user_data);
/// Throws std::runtime_error with the library's message.
void check_exr(exr_result_t result);

/// In the order of exr_compression_t.
const std::vector<std::string>& exr_compressions();
bool is_lossy_exr(std::string_view compression);

Part read_exr_part(exr_const_context_t context, int index);
void add_exr_part(exr_context_t context, const Part& part);

}  // namespace limn::io
