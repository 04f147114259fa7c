#include "core/shader/script.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>

#include "core/base/limits.h"
#include "core/base/path_param.h"
#include "core/base/text.h"

namespace limn::shader {
namespace {

constexpr std::string_view every_pass = "all";

/// A blit's choice, with what it takes from the effect's. Its pass is empty for a copy.
Choice inherited(Choice own, const Choice& effect) {
  if (own.file.empty()) own.file = effect.file;
  if (own.file.empty() && !own.pass.empty()) throw usage_error("shader needs the shader's file; give --file");
  own.keywords.insert(own.keywords.end(), effect.keywords.begin(), effect.keywords.end());
  return own;
}

/// With no blits, the effect is one Graphics.Blit.
Choice only_choice(const Choice& effect) {
  return {{}, effect.pass.empty() ? std::string(every_pass) : effect.pass, {}};
}

std::vector<int> chosen_passes(const Shader& shader, const std::string& which) {
  if (which != every_pass) return {shader.find_pass(which)};
  std::vector<int> all(shader.passes().size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

double first_number(const Value& value) { return value.formulas.empty() ? 0 : evaluate(value.formulas[0], {}); }

std::string upper_case(std::string text) {
  for (char& c : text) c = c == ' ' ? '_' : static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return text;
}

/// The keyword that each value of a [Toggle] or [KeywordEnum] property turns on, from 0.
std::vector<std::string> keywords_by_value(const Property& property) {
  const std::string name = upper_case(property.name);
  for (const auto& [attribute, arguments] : property.attributes) {
    if (attribute == "toggle" || attribute == "materialtoggle")
      return {"", arguments.empty() ? name + "_ON" : arguments[0]};
    if (attribute == "toggleoff") return {arguments.empty() ? name + "_OFF" : arguments[0], ""};
    if (attribute != "keywordenum") continue;
    std::vector<std::string> keywords;
    for (const std::string& option : arguments) keywords.push_back(name + "_" + upper_case(option));
    return keywords;
  }
  return {};
}

/// The keywords that were given, and those that properties turn on where none of theirs was.
Variant variant_of(const Shader& shader, const Choice& choice, const Material& material, Api api) {
  Variant variant{{choice.keywords.begin(), choice.keywords.end()}, api};
  for (const Property& property : shader.properties()) {
    const std::vector<std::string> options = keywords_by_value(property);
    if (options.empty() || std::ranges::find_first_of(options, choice.keywords) != options.end()) continue;
    const auto given = material.uniforms.find(property.name);
    const double value = first_number(given != material.uniforms.end() ? given->second : default_of(property));
    const std::string& keyword = options[value > 0 ? std::lround(std::min<double>(value, options.size() - 1)) : 0];
    if (!keyword.empty()) variant.keywords.insert(keyword);
  }
  return variant;
}

void check_keywords(const std::vector<std::string>& given, const std::set<std::string>& known) {
  for (const std::string& keyword : given) {
    if (known.contains(keyword)) continue;
    throw usage_error("the shader has no keyword '{}' in the passes that run; they have {}", keyword,
                      known.empty() ? "none" : list_some({known.begin(), known.end()}, 30));
  }
}

}  // namespace

bool is_main_texture(std::string_view name) {
  return name == "_MainTex" || name == "_BlitTexture" || name == "_SourceTex" || name == "iChannel0";
}

Params Choice::params() {
  Params all{common(file_path("file", "EFFECT", file, "A Unity .shader file, or GLSL with mainImage.")),
             text("pass", "N|NAME", pass,
                  "The pass to draw, from 0 or by its name. Default: all, each over the last, as Graphics.Blit does."),
             texts("keyword", "NAME", keywords, "Turn on a keyword of multi_compile or shader_feature.")};
  for (Param& param : all) param.declares = true;
  return all;
}

Params Blit::params(const Declarations& declarations) {
  const auto set_downsample = [this](const std::string& given, const std::string&) {
    downsample = parse_numbers(given, {0.125, limits::side});
    if (downsample.size() > 2) throw usage_error("give one number, or two for across and down");
    downsample.resize(2, downsample[0]);
  };
  Param own_size = numbers("size", "W,H", size, 2, {1, limits::side}, "The target's size in pixels.");
  own_size.excludes = "downsample";
  Params all = choice.params();
  add_group(
      all, "",
      {text("from", "NAME", from, "What it reads."),
       text("to", "NAME", to, "The target that it writes."),
       {"downsample", "The target is this many times smaller than the frame.", Param::Kind::value, "X", set_downsample},
       own_size,
       whole_number("repeat", repeat, {0, limits::iterations}, "How many times it runs."),
       whole_number("span", span, {1, limits::iterations}, "How many blits, from this one, repeat together.")});
  add_group(all, "", declarations.params(material));
  return all;
}

TextureChoice Call::texture(const std::string& name) const {
  if (const auto given = material.textures.find(name); given != material.textures.end()) return given->second;
  if (is_main_texture(name)) return {blit.from};
  if (name.starts_with('_') && is_known_texture(name)) return {name};
  const auto property = std::ranges::find(shader->properties(), name, &Property::name);
  if (property == shader->properties().end()) return {};
  return {is_plain_color(property->texture) ? property->texture : "gray"};
}

SamplerWords Call::sampler(const std::string& texture) const {
  const auto given = material.samplers.find(texture);
  return given != material.samplers.end() ? given->second : SamplerWords();
}

Blending Call::blending(const Pass& pass) const {
  const auto number = [&](const StateValue& state, auto last) {
    if (state.property.empty()) return static_cast<decltype(last)>(state.value);
    const auto given = material.uniforms.find(state.property);
    if (given == material.uniforms.end())
      throw usage_error("{}: the pass's blending takes [{}], which is not a property", pass.place, state.property);
    const double value = first_number(given->second);
    if (!(value >= 0 && value <= static_cast<int>(last)))
      throw usage_error("{}: the pass's blending takes [{}], which must be from 0 to {}", pass.place, state.property,
                        static_cast<int>(last));
    return static_cast<decltype(last)>(std::lround(value));
  };
  const auto rule = [&](const State::Rule& state) {
    return Blending::Rule{number(state.source, Factor::one_minus_src_alpha),
                          number(state.target, Factor::one_minus_src_alpha), number(state.operation, Operation::max)};
  };
  const int mask = number(pass.state.color_mask, 15);
  return {rule(pass.state.color),
          rule(pass.state.alpha),
          {(mask & 8) != 0, (mask & 4) != 0, (mask & 2) != 0, (mask & 1) != 0}};
}

Declarations Script::declarations(const std::vector<Choice>& of_blits) const {
  if (!of_blits.empty() && !choice.pass.empty()) throw usage_error("with blits, each of them gives its own pass");
  Declarations found;
  found.add(Interface{.textures = {{"_MainTex"}}});  // For the sampler of a copy.
  if (!choice.file.empty()) found.add(Shader::open(choice.file)->properties());
  std::set<std::string> all_keywords;
  for (const Choice& own : of_blits.empty() ? std::vector{only_choice(choice)} : of_blits) {
    if (own.pass.empty() && !(own.file.empty() && own.keywords.empty()))
      throw usage_error("a blit with a file or a keyword needs a pass, as one without is a copy");
    if (own.pass.empty()) continue;
    const Choice whole = inherited(own, choice);
    const std::shared_ptr<const Shader> shader = Shader::open(whole.file);
    found.add(shader->properties());
    std::set<std::string> keywords;
    for (const int pass : chosen_passes(*shader, whole.pass)) {
      keywords.merge(shader->keywords_of(pass));
      for (const auto& program : shader->compiled(pass, variant_of(*shader, whole, {}, setup.api())).programs)
        found.add(program->interface());
    }
    check_keywords(own.keywords, keywords);
    all_keywords.merge(keywords);
  }
  check_keywords(choice.keywords, all_keywords);
  return found;
}

std::vector<Call> Script::calls() const {
  std::vector<Call> all;
  const auto add = [&](const Blit& blit, const Choice& own) {
    Call& call = all.emplace_back(Call{blit, blit.material});
    call.material.inherit(material);
    if (own.pass.empty()) return;
    const Choice whole = inherited(own, choice);
    call.shader = Shader::open(whole.file);
    for (const Property& property : call.shader->properties()) {
      if (property.type != Property::Type::texture) call.material.uniforms.emplace(property.name, default_of(property));
    }
    for (const int pass : chosen_passes(*call.shader, whole.pass)) {
      const Compiled& compiled =
          call.shader->compiled(pass, variant_of(*call.shader, whole, call.material, setup.api()));
      const Interface& interface = compiled.programs[0]->interface();
      const bool is_numbered =
          interface.reads_vertex_id && std::ranges::all_of(interface.attributes, &std::string::empty);
      const Mesh usual = compiled.expects_triangle ? Mesh::triangle : Mesh::quad;
      call.draws.push_back(
          {call.shader->passes()[pass], compiled, is_numbered ? Mesh::numbered : mesh.value_or(usual)});
    }
  };
  static const Blit plain;
  if (blits.empty()) add(plain, only_choice(choice));
  for (const Blit& blit : blits) add(blit, blit.choice);
  return all;
}

}  // namespace limn::shader
