#include "core/shader/module/arithmetic.h"

#define SPV_ENABLE_UTILITY_CODE  // For SpvHasResultAndType.
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <utility>

namespace limn::shader {
namespace {

/// Copies a module, one instruction at a time.
class Rewriter {
 public:
  using Word = std::uint32_t;

  Rewriter(const Spirv& spirv, Language language)
      : out(spirv.begin(), spirv.begin() + header_words), language_(language) {
    for (std::size_t at = header_words; at < spirv.size(); at += spirv[at] >> SpvWordCountShift) {
      const auto start = spirv.begin() + static_cast<std::ptrdiff_t>(at);
      rewrite(static_cast<SpvOp>(*start & SpvOpCodeMask), {start + 1, start + (*start >> SpvWordCountShift)});
    }
  }

  Spirv out;

 private:
  static constexpr int header_words = 5, id_bound = 3;

  void emit(SpvOp opcode, const Spirv& operands) {
    out.push_back(static_cast<Word>(operands.size() + 1) << SpvWordCountShift | opcode);
    out.insert(out.end(), operands.begin(), operands.end());
  }

  Word new_id() { return out[id_bound]++; }

  /// Most instructions start with their result's type and id.
  void note(SpvOp opcode, const Spirv& operands) {
    bool has_result = false, has_type = false;
    SpvHasResultAndType(opcode, &has_result, &has_type);
    if (has_type && matrices_.contains(operands[0])) matrix_values_.insert(operands[1]);
    if (opcode == SpvOpTypeMatrix) matrices_[operands[0]] = {operands[1], operands[2]};
    if (opcode == SpvOpConstant) constants_[operands[1]] = std::bit_cast<float>(operands[2]);
    if (opcode == SpvOpConstantComposite && constants_.contains(operands[2]) &&
        std::count(operands.begin() + 2, operands.end(), operands[2]) == std::ssize(operands) - 2)
      constants_[operands[1]] = constants_[operands[2]];
    in_functions_ |= opcode == SpvOpFunction;
  }

  void rewrite(SpvOp opcode, Spirv operands) {
    note(opcode, operands);
    if (opcode == SpvOpUndef && !in_functions_) return emit(SpvOpConstantNull, operands);
    if (language_ != Language::hlsl) return emit(opcode, operands);
    if (opcode != SpvOpExtInst)
      return emit(opcode == SpvOpFMod ? SpvOpFRem : opcode == SpvOpSMod ? SpvOpSRem : opcode, operands);

    Word& function = operands[3];
    if (function == GLSLstd450FMin) function = GLSLstd450NMin;
    if (function == GLSLstd450FMax) function = GLSLstd450NMax;
    if (function == GLSLstd450FClamp) function = GLSLstd450NClamp;
    if (matrices_.contains(operands[0])) return by_column(operands);
    constexpr float highest_multiplied = 8;
    const float power = function == GLSLstd450Pow && constants_.contains(operands[5]) ? constants_[operands[5]] : 0;
    if (power >= 2 && power <= highest_multiplied && power == static_cast<float>(static_cast<int>(power)))
      return multiply_out(operands, static_cast<int>(power));
    emit(opcode, operands);
  }

  void multiply_out(const Spirv& call, int power) {
    Word product = call[4];
    for (int i = 2; i <= power; ++i) {
      const Word next = i == power ? call[1] : new_id();
      emit(SpvOpFMul, {call[0], next, std::exchange(product, next), call[4]});
    }
  }

  void by_column(const Spirv& call) {
    const auto [column_type, columns] = matrices_.at(call[0]);
    Spirv whole{call[0], call[1]};
    for (Word column = 0; column < columns; ++column) {
      Spirv part{column_type, whole.emplace_back(new_id()), call[2], call[3]};
      for (const Word argument : std::span(call).subspan(4)) {
        const bool is_matrix = matrix_values_.contains(argument);
        part.push_back(is_matrix ? new_id() : argument);
        if (is_matrix) emit(SpvOpCompositeExtract, {column_type, part.back(), argument, column});
      }
      emit(SpvOpExtInst, part);
    }
    emit(SpvOpCompositeConstruct, whole);
  }

  Language language_;
  bool in_functions_ = false;
  std::map<Word, std::pair<Word, Word>> matrices_;  ///< Each type's column type and count.
  std::set<Word> matrix_values_;
  std::map<Word, float> constants_;  ///< Scalars, and vectors of one value.
};

}  // namespace

Spirv with_usual_arithmetic(const Spirv& spirv, Language language) { return Rewriter(spirv, language).out; }

}  // namespace limn::shader
