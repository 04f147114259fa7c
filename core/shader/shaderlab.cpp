// Recursive descent over Shader, Category, SubShader and Pass. Each of these hands its render state on to the blocks in
// it. The HLSL is only cut out, with its line number.
#include "core/shader/shaderlab.h"

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/shader/scanner.h"

namespace limn::shader {
namespace {

/// In the order of Factor and Operation.
const std::vector<std::string> factor_names{"zero",
                                            "one",
                                            "dstcolor",
                                            "srccolor",
                                            "oneminusdstcolor",
                                            "srcalpha",
                                            "oneminussrccolor",
                                            "dstalpha",
                                            "oneminusdstalpha",
                                            "srcalphasaturate",
                                            "oneminussrcalpha"};
const std::vector<std::string> operation_names{"add", "sub", "revsub", "min", "max"};

/// Commands that cannot change a flat picture that fills a target with no depth buffer, by what follows them.
const std::set<std::string> idle_with_value{"alphatomask",   "conservative",     "cull",  "lighting", "lod",
                                            "colormaterial", "separatespecular", "zclip", "ztest",    "zwrite"};
const std::set<std::string> idle_with_block{"bindchannels", "fog", "material", "packagerequirements", "tags"};

class LabParser {
 public:
  explicit LabParser(const Text& source) : in_(source) {}

  ShaderLab parse() {
    const std::string start = in_.place();
    in_.expect("Shader");
    lab_.name = in_.quoted("the shader's name");
    for (in_.expect("{"); !in_.accept("}");) shader_item();
    if (!in_.at_end()) throw in_.unexpected("nothing after the Shader block");
    if (lab_.passes.empty()) throw usage_error("{}: the shader has no SubShader with a Pass", start);
    for (Pass& pass : lab_.passes) pass.includes = pass.is_cg ? cg_includes_ : hlsl_includes_;
    return std::move(lab_);
  }

 private:
  void shader_item() {
    if (in_.accept("Properties")) {
      for (in_.expect("{"); !in_.accept("}");) lab_.properties.push_back(property());
    } else if (in_.accept("SubShader")) {
      subshader({});
    } else if (in_.accept("Category")) {
      State state;
      for (in_.expect("{"); !in_.accept("}");) in_.accept("SubShader") ? subshader(state) : command(state);
    } else if (in_.accept("Fallback")) {
      if (!in_.accept("Off")) in_.quoted("Off, or a shader's name");
    } else if (in_.accept("CustomEditor") || in_.accept("CustomEditorForRenderPipeline") || in_.accept("Dependency")) {
      while (in_.accept("=") || in_.peek().starts_with('"')) in_.quoted("a name");
    } else if (!include_block()) {
      throw in_.unexpected("Properties, SubShader or '}'");
    }
  }

  Property property() {
    Property property;
    while (in_.peek() == "[") {
      const std::string attribute = in_.enclosed('[', ']');
      const std::size_t open = std::min(attribute.find('('), attribute.size());
      std::vector<std::string>& arguments = property.attributes[lower_case(trim(attribute.substr(0, open)))];
      if (open == attribute.size()) continue;
      const std::string list = attribute.substr(open + 1, attribute.rfind(')') - open - 1);
      for (const std::string_view argument : split(list, ',')) arguments.emplace_back(trim(argument));
    }
    property.name = in_.word("a property's name");
    in_.expect("(");
    property.label = in_.quoted("the property's label");
    in_.expect(",");
    property_type(property);
    in_.expect(")");
    in_.expect("=");
    if (property.type == Property::Type::texture) {
      property.texture = lower_case(in_.quoted("the default texture's name"));
      if (in_.peek() == "{") in_.enclosed('{', '}');
    } else if (property.type == Property::Type::color || property.type == Property::Type::vector) {
      property.numbers = numbers();
      property.numbers.resize(3 + (property.numbers.size() > 3 ? 1 : 0));
      property.numbers.resize(4, 1);
    } else {
      property.numbers = {in_.number()};
    }
    return property;
  }

  void property_type(Property& property) {
    using Type = Property::Type;
    // Int is a float in all but name.
    static const std::map<std::string, Type> types{
        {"float", Type::number}, {"int", Type::number},      {"integer", Type::whole_number}, {"range", Type::number},
        {"color", Type::color},  {"vector", Type::vector},   {"2d", Type::texture},           {"3d", Type::texture},
        {"cube", Type::texture}, {"2darray", Type::texture}, {"cubearray", Type::texture},    {"any", Type::texture},
        {"rect", Type::texture}};
    const auto type = types.find(lower_case(in_.peek()));
    if (type == types.end()) throw in_.unexpected("a property's type, such as Float, Range, Color, Vector or 2D");
    property.type = type->second;
    in_.word("a type");
    if (type->first == "vector" && in_.accept(",")) in_.number();  // How many of the four the inspector shows.
    if (type->first != "range") return;
    const std::string place = in_.place();
    const std::vector<double> ends = numbers();
    if (ends.size() != 2) throw usage_error("{}: a Range has two numbers", place);
    property.range = Range{std::min(ends[0], ends[1]), std::max(ends[0], ends[1])};
  }

  std::vector<double> numbers() {
    in_.expect("(");
    std::vector<double> found{in_.number()};
    while (in_.accept(",")) found.push_back(in_.number());
    in_.expect(")");
    return found;
  }

  void subshader(State state) {
    std::vector<Pass> passes;
    for (in_.expect("{"); !in_.accept("}");) {
      Pass pass{in_.place(), "", state};
      if (in_.accept("Pass")) {
        for (in_.expect("{"); !in_.accept("}");) {
          if (in_.accept("Name")) {
            pass.name = in_.quoted("the pass's name");
          } else if (!program(pass)) {
            command(pass.state);
          }
        }
      } else if (in_.accept("UsePass")) {
        pass.borrowed = in_.quoted("a shader's and a pass's name");
      } else if (in_.accept("GrabPass")) {
        in_.enclosed('{', '}');
        refuse(pass.state, pass.place, "GrabPass is not supported; bind the picture with --texture NAME=picture");
      } else if (!program(pass)) {  // That of a surface shader stands outside any Pass.
        command(state);
        continue;
      }
      passes.push_back(std::move(pass));
    }
    if (lab_.passes.empty()) lab_.passes = std::move(passes);
  }

  bool program(Pass& pass) {
    const std::string word = lower_case(in_.peek());
    if (word == "glslprogram") {
      refuse(pass.state, in_.place(), "GLSLPROGRAM is not supported; limn runs GLSL from a file with mainImage");
      in_.code_until("ENDGLSL");
      return true;
    }
    if (word != "cgprogram" && word != "hlslprogram") return false;
    if (pass.program) throw in_.unexpected("only one program in a Pass");
    pass.is_cg = word == "cgprogram";
    pass.program = in_.code_until(pass.is_cg ? "ENDCG" : "ENDHLSL");
    return true;
  }

  /// Wherever it stands, it serves every program of its kind in the file.
  bool include_block() {
    const std::string word = lower_case(in_.peek());
    if (word == "cginclude") cg_includes_->push_back(in_.code_until("ENDCG"));
    if (word == "hlslinclude") hlsl_includes_->push_back(in_.code_until("ENDHLSL"));
    if (word == "glslinclude") in_.code_until("ENDGLSL");
    return word == "cginclude" || word == "hlslinclude" || word == "glslinclude";
  }

  static void refuse(State& state, const std::string& place, std::string_view why) {
    if (state.unsupported.empty()) state.unsupported = fmt::format("{}: {}", place, why);
  }

  void command(State& state) {
    if (include_block()) return;
    const std::string place = in_.place(), word = lower_case(in_.peek());
    if (idle_with_value.contains(word) && in_.accept(word)) {
      skip_value();
    } else if (idle_with_block.contains(word) && in_.accept(word)) {
      in_.enclosed('{', '}');
    } else if (in_.accept("Offset")) {
      skip_value();
      in_.expect(",");
      skip_value();
    } else if (in_.accept("Blend")) {
      blend(state);
    } else if (in_.accept("BlendOp")) {
      State other;
      State& set = is_for_first_target() ? state : other;
      set.color.operation = set.alpha.operation = one_of(operation_names, "Add, Sub, RevSub, Min or Max");
      if (in_.accept(",")) set.alpha.operation = one_of(operation_names, "Add, Sub, RevSub, Min or Max");
    } else if (in_.accept("ColorMask")) {
      const StateValue mask = color_mask();
      if (is_for_first_target()) state.color_mask = mask;
    } else if (in_.accept("Stencil")) {
      in_.enclosed('{', '}');
      refuse(state, place,
             "Stencil is not supported, as a render has no stencil buffer; limit the effect with --select");
    } else if (word == "settexture" || word == "color" || word == "alphatest") {
      refuse(state, place, fmt::format("{} is not supported: it is a fixed-function command", in_.word("a command")));
      if (word == "alphatest" && !in_.accept("Off")) in_.word("a comparison");
      if (in_.peek() == "(") in_.enclosed('(', ')');
      if (in_.peek() == "[" || to_number(in_.peek())) skip_value();
      if (in_.peek() == "{") in_.enclosed('{', '}');
    } else {
      throw in_.unexpected("a ShaderLab command or '}'");
    }
  }

  void skip_value() {
    in_.accept("-");
    in_.peek() == "[" ? in_.enclosed('[', ']') : in_.word("a value");
  }

  /// Takes the number of a target, if there is one.
  bool is_for_first_target() { return !to_integer(in_.peek()) || in_.number() == 0; }

  void blend(State& state) {
    State other;
    State& set = is_for_first_target() ? state : other;
    const auto factors = [&](State::Rule& rule) {
      rule.source = one_of(factor_names, "a blend factor, such as One or SrcAlpha");
      rule.target = one_of(factor_names, "a blend factor, such as One or SrcAlpha");
    };
    if (in_.accept("Off")) {
      set.color = set.alpha = {};
      return;
    }
    factors(set.color);
    set.alpha = {set.color.source, set.color.target, set.alpha.operation};
    if (in_.accept(",")) factors(set.alpha);
  }

  StateValue one_of(const std::vector<std::string>& names, std::string_view what) {
    if (in_.peek() == "[") return {0, in_.enclosed('[', ']')};
    for (int i = 0; i < std::ssize(names); ++i) {
      if (in_.accept(names[i])) return {i};
    }
    throw in_.unexpected(what);
  }

  StateValue color_mask() {
    if (in_.peek() == "[") return {0, in_.enclosed('[', ']')};
    if (in_.accept("0") || in_.accept("Off")) return {};
    const std::string letters = lower_case(in_.peek());
    if (letters.empty() || letters.find_first_not_of("rgba") != std::string::npos)
      throw in_.unexpected("0, or some of R, G, B and A");
    in_.word("channels");
    StateValue mask;
    for (const char letter : letters) mask.value |= 8 >> std::string_view("rgba").find(letter);
    return mask;
  }

  Scanner in_;
  ShaderLab lab_;
  std::shared_ptr<std::vector<Text>> cg_includes_ = std::make_shared<std::vector<Text>>(),
                                     hlsl_includes_ = std::make_shared<std::vector<Text>>();
};

}  // namespace

ShaderLab parse_shaderlab(const Text& source) { return LabParser(source).parse(); }

}  // namespace limn::shader
