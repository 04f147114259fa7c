#pragma once

#include <string_view>

namespace limn::shader {

/// What a formula may name.
struct FormulaInputs {
  double width = 1, height = 1;  ///< Of the frame, in pixels.
  double scale = 1;              ///< From --reference-height.
  double time = 0;               ///< In seconds.
  double i = 0;                  ///< How many times a repeated blit has run.
};

/// Numbers and those names, with + - * / and brackets. Throws a usage Error, whatever the inputs, if it is not that.
double evaluate(std::string_view formula, const FormulaInputs& inputs);

}  // namespace limn::shader
