#pragma once

#include "core/shader/backend.h"

namespace limn::shader {

/// Rewrites what Unity's compiler accepts and glslang refuses. Every line keeps its number.
class HlslDialect {
 public:
  /// `writable_uniforms` lets functions assign to uniforms, by giving each a static copy.
  explicit HlslDialect(bool writable_uniforms) : writable_uniforms_(writable_uniforms) {}

  /// The text has no comments.
  std::string translate(const Text& text);

 private:
  std::string with_copies(const std::string& line, int number);

  bool writable_uniforms_;
  int copies_ = 0;
};

}  // namespace limn::shader
