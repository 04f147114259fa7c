#include "core/shader/material.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/base/color.h"
#include "core/base/text.h"
#include "core/shader/built_ins.h"

namespace limn::shader {
namespace {

Value literal(std::span<const double> numbers, bool is_srgb) {
  Value value{.is_srgb = is_srgb};
  for (const double number : numbers) value.formulas.push_back(fmt::format("{}", number));
  return value;
}

std::string hex_color(const std::vector<double>& channels) {
  std::string hex = "#";
  for (std::size_t c = 0; c < (channels[3] == 1 ? 3 : 4); ++c)
    hex += fmt::format("{:02x}", std::lround(255 * std::clamp(channels[c], 0.0, 1.0)));
  return hex;
}

/// `counts` are how many numbers it may have.
Value parse_value(const std::string& text, const std::set<std::size_t>& counts, bool is_color, bool whole) {
  if (is_built_in(trim(text))) return {.built_in = std::string(trim(text))};
  if (trim(text).starts_with('#') && (counts.contains(3) || counts.contains(4))) {
    const Color color = parse_color(text);
    return literal(std::array<double, 4>{color.rgb[0], color.rgb[1], color.rgb[2], color.opacity}, true);
  }
  Value value;
  for (const std::string_view piece : split(text, ',')) {
    evaluate(piece, {});
    const std::optional<double> number = to_number(piece);
    if (whole && number && *number != std::floor(*number)) throw usage_error("'{}' is not a whole number", trim(piece));
    value.formulas.emplace_back(piece);
  }
  if (is_color && value.formulas.size() == 3) value.formulas.emplace_back("1");
  if (!counts.contains(value.formulas.size()))
    throw usage_error("the shader takes {} number{} here, and '{}' has {}", fmt::join(counts, " or "),
                      *counts.rbegin() == 1 ? "" : "s", text, value.formulas.size());
  return value;
}

Param texture_param(const std::string& name, Material& material) {
  const auto set = [name, &material](const std::string& given, const std::string& folder) {
    TextureChoice& choice = material.textures[name] = {};
    if (!given.empty() && given.find_first_of("./:\\") == std::string::npos) {
      choice.name = given;
      return;
    }
    choice.source = parse_source(given, folder);
    choice.source->flag = "--texture " + name;
  };
  return {"textures." + name, "A picture, a pass as :LAYER, or selection.", Param::Kind::path, "SRC", set};
}

Param sampler_param(const std::string& name, Material& material) {
  const auto set = [name, &material](const std::string& given, const std::string&) {
    const std::vector<std::string> known{"point", "linear", "clamp", "repeat", "mirror", "raw"};
    for (const std::string_view word : split(given, ',')) {
      if (std::ranges::count(known, lower_case(trim(word))) == 0)
        throw usage_error("'{}' is not one of {}", word, list_some(known));
    }
    material.samplers[name] = SamplerWords(given);
  };
  return {"samplers." + name, "Any of point or linear; clamp, repeat or mirror; and raw.", Param::Kind::value, "WORDS",
          set};
}

}  // namespace

std::vector<double> Value::numbers(const FormulaInputs& inputs, const ColorSpace& space) const {
  std::vector<double> found;
  for (const std::string& formula : formulas) {
    if (!std::isfinite(found.emplace_back(evaluate(formula, inputs))))
      throw usage_error("'{}' gives no finite number where i is {}", trim(formula), inputs.i);
  }
  if (!is_srgb) return found;
  const std::size_t channels = std::min<std::size_t>(found.size(), 3);
  Color color{.is_srgb = true};
  for (std::size_t c = 0; c < 3; ++c) color.rgb[c] = static_cast<float>(found[c % channels]);
  std::copy_n(color.working(space).begin(), channels, found.begin());
  return found;
}

Value default_of(const Property& property) {
  const bool is_color = property.type == Property::Type::color && !property.attributes.contains("hdr");
  return literal(property.numbers, is_color || property.attributes.contains("gamma"));
}

SamplerWords::SamplerWords(std::string_view text) {
  const std::string words = lower_case(text);
  const auto has = [&](const std::string& word) { return words.find(word) != std::string::npos; };
  if (has("point") || has("linear")) bilinear = has("linear");
  raw = has("raw");
  const std::pair<std::string, Wrap> modes[] = {
      {"repeat", Wrap::repeat}, {"mirror", Wrap::mirror}, {"clamp", Wrap::clamp}};
  for (const auto& [word, mode] : modes) {
    const bool both = has(word) && !has(word + "u") && !has(word + "v");
    if (both || has(word + "u")) wrap[0] = mode;
    if (both || has(word + "v")) wrap[1] = mode;
  }
}

Sampling SamplerWords::over(Sampling sampling) const {
  return {bilinear.value_or(sampling.bilinear),
          {wrap[0].value_or(sampling.wrap[0]), wrap[1].value_or(sampling.wrap[1])}};
}

std::optional<std::string> texture_of_sampler(const std::string& sampler, const Interface& interface) {
  for (const Interface::Texture& texture : interface.textures) {
    if (sampler == texture.name || sampler == "sampler" + texture.name) return texture.name;
  }
  return std::nullopt;
}

void Material::inherit(const Material& base) {
  uniforms.insert(base.uniforms.begin(), base.uniforms.end());
  textures.insert(base.textures.begin(), base.textures.end());
  samplers.insert(base.samplers.begin(), base.samplers.end());
}

std::optional<std::pair<std::string, std::string>> about_texture(const std::string& uniform) {
  if (uniform == "_BlitTextureSize") return std::pair("_BlitTexture", "Size");
  for (const std::string_view end : {"_TexelSize", "_ST", "_HDR"}) {
    if (uniform.ends_with(end)) return std::pair(uniform.substr(0, uniform.size() - end.size()), std::string(end));
  }
  return std::nullopt;
}

Declarations::Declared& Declarations::named(const std::string& name) {
  const auto found = std::ranges::find(uniforms_, name, &Declared::name);
  return found != uniforms_.end() ? *found : uniforms_.emplace_back(Declared{name});
}

void Declarations::add(const std::vector<Property>& properties) {
  for (const Property& property : properties) {
    if (property.type == Property::Type::texture) {
      textures_.insert(property.name);
    } else {
      named(property.name).property = property;
    }
  }
}

void Declarations::add(const Interface& interface) {
  for (const Interface::Texture& texture : interface.textures) textures_.insert(texture.name);
  for (const Interface::Uniform& uniform : interface.uniforms) {
    const bool from_stand_in = is_built_in(uniform.name) || uniform.name.starts_with("unity_");
    if ((from_stand_in && !uniform.used()) || uniform.name.starts_with("limn_")) continue;
    std::optional<Interface::Uniform>& known = named(uniform.name).uniform;
    if (!known || known->count < uniform.count) known = uniform;
  }
}

Param Declarations::uniform_param(const Declared& declared, Material& material) {
  using Type = Property::Type;
  const auto& [name, property, uniform] = declared;
  // A property and its uniform may differ in length, and either length will do.
  std::set<std::size_t> counts;
  if (property) counts.insert(property->numbers.size());
  if (uniform) counts.insert(uniform->count);
  const std::size_t count = property ? property->numbers.size() : *counts.begin();
  const bool is_color = property && property->type == Type::color;
  // Unity cuts a Float or a Range short for an int, but an Integer is whole to begin with.
  const bool whole = property ? property->type == Type::whole_number : uniform.value().whole;
  const bool is_gamma = property && property->attributes.contains("gamma");

  Param param{"uniforms." + name, property ? property->label : "", Param::Kind::value, is_color ? "COLOR" : "X",
              [=, key = name, &material](const std::string& given, const std::string&) {
                Value& value = material.uniforms[key] = parse_value(given, counts, is_color, whole);
                value.is_srgb |= is_gamma && value.built_in.empty();
              }};
  const bool steps = whole || (uniform && uniform->whole) || (property && property->attributes.contains("intrange"));
  param.holds = is_color    ? Param::Holds::color
                : count > 1 ? Param::Holds::numbers
                : steps     ? Param::Holds::whole_number
                            : Param::Holds::number;
  if (count > 1 && !is_color)
    param.placeholder = count > 4 ? fmt::format("{} NUMBERS", count) : std::string("X,Y,Z,W", 2 * count - 1);
  param.valid = Range{-1e38, 1e38};  // As in Unity, a range binds the slider and not a script.
  const bool given_by_limn = is_built_in(name) || about_texture(name);
  const std::vector<double> initial = property ? property->numbers : std::vector<double>(count);
  if (!given_by_limn)
    param.default_text =
        is_color && default_of(*property).is_srgb ? hex_color(initial) : fmt::format("{}", fmt::join(initial, ","));
  const auto [least, most] = std::ranges::minmax(initial);
  param.useful = Range{std::min(0.0, 2 * least), std::max(steps ? 10.0 : 1.0, 2 * most)};
  if (property && property->range) param.useful = property->range;
  param.common =
      property ? !property->attributes.contains("hideininspector") : !given_by_limn && uniform.value().used();
  param.group = property ? "Properties" : given_by_limn ? "Built-in uniforms" : "Uniforms";
  return param;
}

Params Declarations::params(Material& material) const {
  Params all;
  for (const Declared& declared : uniforms_) all.push_back(uniform_param(declared, material));
  for (const std::string& name : textures_)
    add_group(all, "Textures", {texture_param(name, material), sampler_param(name, material)});
  return all;
}

}  // namespace limn::shader
