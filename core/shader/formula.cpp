#include "core/shader/formula.h"

#include <charconv>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"

namespace limn::shader {
namespace {

class FormulaReader {
 public:
  FormulaReader(std::string_view formula, const FormulaInputs& inputs)
      : formula_(formula), rest_(formula), inputs_(inputs) {}

  double whole() {
    const double value = sum(0);
    if (!trim(rest_).empty()) throw refusal();
    return value;
  }

 private:
  Error refusal() const {
    return usage_error(
        "'{}' is neither a number nor a formula of width, height, scale, time and i, such as '2 / width'",
        trim(formula_));
  }

  bool accept(std::string_view token) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  double sum(int depth) {
    for (double value = product(depth);;) {
      const bool adds = accept("+");
      if (!adds && !accept("-")) return value;
      value += adds ? product(depth) : -product(depth);
    }
  }

  double product(int depth) {
    for (double value = factor(depth);;) {
      const bool multiplies = accept("*");
      if (!multiplies && !accept("/")) return value;
      value = multiplies ? value * factor(depth) : value / factor(depth);
    }
  }

  double factor(int depth) {
    constexpr int deepest = 64;
    if (depth > deepest) throw refusal();
    if (accept("-")) return -factor(depth + 1);
    if (accept("+")) return factor(depth + 1);
    if (accept("(")) {
      const double value = sum(depth + 1);
      if (!accept(")")) throw refusal();
      return value;
    }
    const std::pair<std::string_view, double> names[] = {{"width", inputs_.width},
                                                         {"height", inputs_.height},
                                                         {"scale", inputs_.scale},
                                                         {"time", inputs_.time},
                                                         {"i", inputs_.i},
                                                         {"true", 1},
                                                         {"false", 0}};
    for (const auto& [name, value] : names) {
      if (accept(name)) return value;
    }
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc() || !std::isfinite(value)) throw refusal();
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  std::string_view formula_, rest_;
  const FormulaInputs& inputs_;
};

}  // namespace

double evaluate(std::string_view formula, const FormulaInputs& inputs) {
  return FormulaReader(formula, inputs).whole();
}

}  // namespace limn::shader
