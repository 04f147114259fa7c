// SPIRV-Tools splits the module into instructions. One walk over them notes each id's definition, name and decorations,
// and which ids the functions mention. The global variables are then described from those notes.
#include "core/shader/module/reflection.h"

#include <spirv-tools/libspirv.h>
#include <spirv/unified1/spirv.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <stdexcept>

namespace limn::shader {
namespace {

using Word = std::uint32_t;

class Reflector {
 public:
  explicit Reflector(const Spirv& spirv) : spirv_(spirv) {
    const std::unique_ptr<spv_context_t, void (*)(spv_context)> context(spvContextCreate(SPV_ENV_VULKAN_1_1),
                                                                        spvContextDestroy);
    const auto visit = [](void* self, const spv_parsed_instruction_t* instruction) {
      static_cast<Reflector*>(self)->note(*instruction);
      return SPV_SUCCESS;
    };
    if (spvBinaryParse(context.get(), this, spirv.data(), spirv.size(), nullptr, visit, nullptr) != SPV_SUCCESS)
      throw std::runtime_error("the compiler's SPIR-V is malformed");
    for (const Word id : globals_) describe(id);
  }

  Reflection found;

 private:
  static constexpr Word whole = ~Word{0};  ///< In place of a member's number.
  static constexpr std::size_t header_words = 5;

  static SpvOp opcode(const Word* words) { return static_cast<SpvOp>(words[0] & SpvOpCodeMask); }
  static std::string text_at(const Word* words) { return reinterpret_cast<const char*>(words); }

  void note(const spv_parsed_instruction_t& instruction) {
    const Word* words = &spirv_[next_];
    if (instruction.result_id != 0) definitions_[instruction.result_id] = words;
    switch (opcode(words)) {
      case SpvOpName: names_[{words[1], whole}] = text_at(words + 2); break;
      case SpvOpMemberName: names_[{words[1], words[2]}] = text_at(words + 3); break;
      case SpvOpDecorate:
      case SpvOpDecorateString: decorations_[{words[1], whole, words[2]}] = next_ + 3; break;
      case SpvOpMemberDecorate: decorations_[{words[1], words[2], words[3]}] = next_ + 4; break;
      case SpvOpFunction: in_functions_ = true; break;
      case SpvOpVariable:
        if (!in_functions_) globals_.push_back(instruction.result_id);
        break;
      default: break;
    }
    if (in_functions_) note_uses(instruction, words);
    next_ += instruction.num_words;
  }

  void note_uses(const spv_parsed_instruction_t& instruction, const Word* words) {
    const bool picks_member = opcode(words) == SpvOpAccessChain && instruction.num_words > 4 &&
                              opcode(definitions_.at(words[4])) == SpvOpConstant;
    for (const spv_parsed_operand_t& operand : std::span(instruction.operands, instruction.num_operands)) {
      if (operand.type == SPV_OPERAND_TYPE_ID)
        uses_[words[operand.offset]].insert(picks_member && operand.offset == 3 ? constant(words[4]) : whole);
    }
  }

  Word constant(Word id) const { return definitions_.at(id)[3]; }
  /// Where its value is, or 0 if there is no such decoration.
  std::size_t decoration(Word id, SpvDecoration which, Word member = whole) const {
    const auto place = decorations_.find({id, member, static_cast<Word>(which)});
    return place != decorations_.end() ? place->second : 0;
  }
  std::string name(Word id, Word member = whole) const {
    const auto place = names_.find({id, member});
    return place != names_.end() ? place->second : "";
  }
  Word member_count(Word type) const { return (definitions_.at(type)[0] >> SpvWordCountShift) - 2; }

  /// `down` and `across` are the bytes from one component of a vector to the next, and between a matrix's vectors.
  void add_scalars(Word type, Word offset, Word down, Word across, std::vector<Scalar>& scalars) const {
    const Word* words = definitions_.at(type);
    const auto repeat = [&](Word count, Word stride) {
      for (Word i = 0; i < count; ++i) add_scalars(words[2], offset + i * stride, down, across, scalars);
    };
    switch (opcode(words)) {
      case SpvOpTypeVector: return repeat(words[3], down);
      case SpvOpTypeMatrix: return repeat(words[3], across);
      case SpvOpTypeArray: return repeat(constant(words[3]), spirv_[decoration(type, SpvDecorationArrayStride)]);
      case SpvOpTypeStruct:
        for (Word i = 0; i < member_count(type); ++i) add_member(type, i, offset, scalars);
        return;
      case SpvOpTypeFloat: return scalars.push_back({offset, Scalar::Type::real});
      case SpvOpTypeInt:
        return scalars.push_back({offset, words[3] != 0 ? Scalar::Type::signed_whole : Scalar::Type::unsigned_whole});
      default: return;
    }
  }

  void add_member(Word type, Word member, Word offset, std::vector<Scalar>& scalars) const {
    Word down = sizeof(float), across = spirv_[decoration(type, SpvDecorationMatrixStride, member)];
    if (decoration(type, SpvDecorationRowMajor, member) != 0) std::swap(down, across);
    add_scalars(definitions_.at(type)[2 + member], offset + spirv_[decoration(type, SpvDecorationOffset, member)], down,
                across, scalars);
  }

  void describe_resource(Word id, Word type) {
    // The parts of a DirectX 9 sampler are named NAME.texture and NAME.sampler, and go by NAME.
    Resource resource{name(id).substr(0, name(id).find('.'))};
    resource.used = uses_.contains(id);
    resource.set_word = decoration(id, SpvDecorationDescriptorSet);
    resource.binding_word = decoration(id, SpvDecorationBinding);
    const Word* words = definitions_.at(type);
    const bool combined = opcode(words) == SpvOpTypeSampledImage;
    if (combined) words = definitions_.at(words[2]);
    if (opcode(words) == SpvOpTypeSampler) {
      resource.kind = Resource::Kind::sampler;
    } else if (opcode(words) == SpvOpTypeImage) {
      const Word dimensions = words[3], arrayed = words[5], multisampled = words[6], sampled = words[7];
      resource.shape = dimensions == SpvDimCube ? Shape::cube
                       : dimensions == SpvDim3D ? Shape::volume
                       : arrayed != 0           ? Shape::array
                                                : Shape::flat;
      const bool known_shape = dimensions == SpvDim2D || (arrayed == 0 && resource.shape != Shape::flat);
      if (known_shape && multisampled == 0 && sampled == 1 && opcode(definitions_.at(words[2])) == SpvOpTypeFloat)
        resource.kind = combined ? Resource::Kind::texture_with_sampler : Resource::Kind::texture;
    } else if (decoration(type, SpvDecorationBlock) != 0) {
      resource.kind = Resource::Kind::block;
      for (Word i = 0; i < member_count(type); ++i) {
        const bool used = resource.used && (uses_.at(id).contains(i) || uses_.at(id).contains(whole));
        add_member(type, i, 0, resource.members.emplace_back(Member{name(type, i), {}, used}).scalars);
      }
    }
    found.resources.push_back(std::move(resource));
  }

  int locations_of(Word type) const {
    const Word* words = definitions_.at(type);
    if (opcode(words) == SpvOpTypeArray) return static_cast<int>(constant(words[3])) * locations_of(words[2]);
    return opcode(words) == SpvOpTypeMatrix ? static_cast<int>(words[3]) : 1;
  }

  void describe_varying(Word id, Word type, std::vector<Varying>& varyings) {
    const bool used = uses_.contains(id);
    if (const std::size_t built_in = decoration(id, SpvDecorationBuiltIn)) {
      found.reads_vertex_id |= used && spirv_[built_in] == SpvBuiltInVertexIndex;
      found.writes_depth |= used && spirv_[built_in] == SpvBuiltInFragDepth;
    }
    const std::size_t location = decoration(id, SpvDecorationLocation);
    if (location == 0) return;
    // glslang splits an array into NAME[0], NAME[1] and so on, which all have the array's semantic.
    const std::string label = name(id);
    const int element = label.ends_with(']') ? std::stoi(label.substr(label.rfind('[') + 1)) : 0;
    const std::size_t semantic = decoration(id, SpvDecorationUserSemantic);
    const std::string first = semantic != 0 ? text_at(&spirv_[semantic]) : label.substr(label.rfind('.') + 1);
    varyings.push_back({later_semantic(first, element * locations_of(type)), locations_of(type), used, location});
  }

  void describe(Word id) {
    const Word* variable = definitions_.at(id);
    const Word type = definitions_.at(variable[1])[3];
    switch (variable[3]) {
      case SpvStorageClassInput: return describe_varying(id, type, found.inputs);
      case SpvStorageClassOutput: return describe_varying(id, type, found.outputs);
      case SpvStorageClassPrivate: return;
      default: return describe_resource(id, type);
    }
  }

  const Spirv& spirv_;
  std::size_t next_ = header_words;
  bool in_functions_ = false;
  std::map<Word, const Word*> definitions_;
  std::map<std::pair<Word, Word>, std::string> names_;      ///< By id and member.
  std::map<std::array<Word, 3>, std::size_t> decorations_;  ///< By id, member and decoration.
  std::map<Word, std::set<Word>> uses_;                     ///< The members of each id that functions mention.
  std::vector<Word> globals_;
};

}  // namespace

Reflection reflect(const Spirv& spirv) { return Reflector(spirv).found; }

std::string later_semantic(const std::string& semantic, int places) {
  const std::size_t digits = semantic.find_last_not_of("0123456789") + 1;
  return semantic.substr(0, digits) + std::to_string(std::stoll("0" + semantic.substr(digits, 9)) + places);
}

}  // namespace limn::shader
