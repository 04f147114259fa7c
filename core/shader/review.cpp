#include "core/shader/review.h"

#include <algorithm>

#include "core/base/text.h"

namespace limn::shader {
namespace {

class Reviewer {
 public:
  explicit Reviewer(Needs needs) : found_{std::move(needs)} {}

  Review run(const std::vector<Call>& calls) {
    std::size_t loop_end = 0;
    for (std::size_t i = 0; i < calls.size(); ++i) {
      const Blit& blit = calls[i].blit;
      place_ = calls.size() > 1 ? fmt::format("blit {}: ", i + 1) : "";
      if (i < loop_end && (blit.repeat != 1 || blit.span != 1))
        throw usage_error("{}it is in the span of another, so it cannot have a repeat or a span of its own", place_);
      if (i + blit.span > calls.size()) throw usage_error("{}its span runs past the last blit", place_);
      if (i >= loop_end) {
        loop_end = i + blit.span;
        is_skipped_ = blit.repeat == 0;
      }
      if (!is_skipped_) add(calls[i]);
    }
    if (std::ranges::none_of(calls, [](const Call& call) { return call.blit.to == result_name; }))
      throw usage_error("no blit writes the result; the last one should have no `to`");
    doubt(unset_uniforms_, "0", "--uniform NAME=VALUE");
    doubt(unset_textures_, "grey", "--texture NAME=FILE");
    return std::move(found_);
  }

 private:
  void doubt(const std::set<std::string>& names, std::string_view value, std::string_view flag) {
    if (names.empty()) return;
    found_.doubts.push_back(fmt::format("nothing sets the shader's {}, so {} {}; give what its script would with {}",
                                        list_some({names.begin(), names.end()}, 30),
                                        names.size() > 1 ? "they are" : "it is", value, flag));
  }

  void add(const Call& call) {
    const Blit& blit = call.blit;
    check_name(blit.from);
    for (const auto& [name, choice] : blit.material.textures) {
      if (!choice.source) check_name(choice.name);
    }
    if (call.draws.empty()) {
      if (!blit.material.uniforms.empty() || !blit.material.textures.empty())
        throw usage_error("{}it has no pass, so it is a copy, which takes no uniforms or textures", place_);
      use({blit.from});
    }
    for (const Draw& draw : call.draws) {
      const bool covers = call.blending(draw.pass) == Blending{};
      if (covers && &draw != call.draws.data() && blit.choice.pass.empty()) hidden_passes(*call.shader);
      for (const auto& program : draw.compiled.programs) add(call, draw, program->interface());
    }
    if (is_known_texture(blit.to))
      throw usage_error("{}to: '{}' is taken; give the target another name", place_, blit.to);
    if (blit.to == result_name && !(blit.downsample.empty() && blit.size.empty()))
      throw usage_error("{}the result has the frame's size; give `to` a target of its own", place_);
    targets_.insert(blit.to);
  }

  void hidden_passes(const Shader& shader) {
    if (!found_.doubts.empty()) return;
    found_.doubts.push_back(
        fmt::format("{} has {} passes, and a later one covers an earlier; choose one with --pass, or chain them with a "
                    "recipe's blits",
                    shader.path(), shader.passes().size()));
  }

  void check_name(const std::string& name) const {
    if (targets_.contains(name) || is_known_texture(name)) return;
    std::vector<std::string> known{std::string(picture_name), std::string(selection_name)};
    known.insert(known.end(), targets_.begin(), targets_.end());
    throw usage_error("{}'{}' is not a file, and no earlier blit writes it; the names so far are {}", place_, name,
                      list_some(known, 30));
  }

  void use(const TextureChoice& choice) {
    if (!choice.source) check_name(choice.name);
    found_.binds_selection |= choice.name == selection_name;
    want_texture(choice, found_.needs);
  }

  void use_size(const TextureChoice& choice) {
    if (choice.source && !choice.source->file.empty()) use(choice);
    if (!choice.name.empty()) check_name(choice.name);
  }

  void add(const Call& call, const Draw& draw, const Interface& interface) {
    for (const std::string& semantic : interface.attributes) want_attribute(semantic, found_.needs);
    for (const Interface::Texture& texture : interface.textures) {
      if (texture.used) add_texture(call, draw, texture);
    }
    for (const std::string& name : interface.samplers) {
      if (!texture_of_sampler(name, interface) && !SamplerWords(name).is_whole())
        throw usage_error(
            "{}: the sampler '{}' is named neither for a texture, as sampler_MainTex is, nor for its "
            "state, as sampler_linear_clamp is",
            draw.pass.place, name);
    }
    for (const Interface::Uniform& uniform : interface.uniforms) {
      for (const Function function : {Function::vertex, Function::fragment}) {
        if (uniform.used_by[static_cast<int>(function)]) add_uniform(call, uniform.name, {function, draw.mesh});
      }
    }
  }

  void add_texture(const Call& call, const Draw& draw, const Interface::Texture& texture) {
    const TextureChoice choice = call.texture(texture.name);
    if (choice.name.empty() && !choice.source) {
      if (texture.name.starts_with("_Camera"))
        throw usage_error("{}: limn cannot make {} from a render; bind a pass to it with --texture {}=:LAYER",
                          draw.pass.place, texture.name, texture.name);
      unset_textures_.insert(texture.name);
      return;
    }
    if (texture.shape != Shape::flat && !is_plain_color(choice.name) &&
        !(texture.shape == Shape::volume && choice.source))
      throw usage_error(
          "{}: {} is a cube map, an array or a 3D texture; of these only the last can be given a file, and "
          "the others only a plain colour such as white",
          draw.pass.place, texture.name);
    use(choice);
  }

  void add_uniform(const Call& call, const std::string& name, const Reader& reader) {
    if (const auto given = call.material.uniforms.find(name); given != call.material.uniforms.end()) {
      for (const std::string& formula : given->second.formulas)
        found_.needs.time |= formula.find("time") != std::string::npos;
      if (!given->second.built_in.empty()) want_built_in(given->second.built_in, {}, found_.needs);
    } else if (is_built_in(name)) {
      want_built_in(name, reader, found_.needs);
    } else if (const auto about = about_texture(name)) {
      use_size(call.texture(about->first));
    } else if (name == "iChannelResolution") {
      for (int i = 0; i < 4; ++i) use_size(call.texture(fmt::format("iChannel{}", i)));
    } else {
      unset_uniforms_.insert(name);
    }
  }

  Review found_;
  std::string place_;
  bool is_skipped_ = false;
  std::set<std::string> targets_{std::string(result_name)}, unset_uniforms_, unset_textures_;
};

}  // namespace

Review review(const std::vector<Call>& calls, Needs needs) { return Reviewer(std::move(needs)).run(calls); }

}  // namespace limn::shader
