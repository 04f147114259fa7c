// Each blit draws into its target where it lies, so that a blend or a discarded pixel finds what was there. A GPU
// cannot read what it is writing, so a blit that would is given a copy of its target to draw on.
#include "core/shader/blitter.h"

#include <algorithm>

#include "kernels/image/parallel.h"

namespace limn::shader {
namespace {

class Blitter {
 public:
  Blitter(const Frame& frame, const Selection& selection, double scale, bool exact)
      : frame_(frame),
        textures_(frame, selection, exact),
        inputs_{1.0 * frame.scene.display.width(), 1.0 * frame.scene.display.height(), scale, frame.time()},
        exact_(exact) {}

  std::shared_ptr<const Image> run(std::span<const Call> calls) {
    for (; !calls.empty(); calls = calls.subspan(calls[0].blit.span)) {
      for (int i = 0; i < calls[0].blit.repeat; ++i) {
        inputs_.i = i;
        for (const Call& call : calls.first(calls[0].blit.span)) blit(call);
      }
    }
    return find({std::string(result_name)}).image;
  }

 private:
  Texture find(const TextureChoice& choice, bool raw = false, Shape shape = Shape::flat) {
    if (const auto target = targets_.find(choice.name); target != targets_.end())
      return {target->second, textures_.screen_sampling()};
    if (choice.name == result_name) return find({std::string(picture_name)});
    return textures_.get(choice.name.empty() && !choice.source ? TextureChoice{"gray"} : choice, raw, shape);
  }

  std::array<double, 2> size_of(const Call& call, const std::string& texture) const {
    const TextureChoice choice = call.texture(texture);
    if (const auto target = targets_.find(choice.name); target != targets_.end())
      return {1.0 * target->second->layout().width, 1.0 * target->second->layout().height};
    const auto [width, height] = textures_.size_of(choice);
    return {1.0 * width, 1.0 * height};
  }

  /// What the blit should draw on. A new target is transparent, and the result starts as the picture.
  std::shared_ptr<Image> target_for(const Blit& blit, bool is_read) {
    const bool exists = targets_.contains(blit.to);
    std::shared_ptr<Image> before = exists || blit.to == result_name ? find({blit.to}).image : nullptr;
    ImageLayout layout =
        before ? before->layout() : ImageLayout{frame_.scene.display.width(), frame_.scene.display.height()};
    if (!blit.downsample.empty()) {
      layout.width = std::max(1, static_cast<int>(inputs_.width / blit.downsample[0]));
      layout.height = std::max(1, static_cast<int>(inputs_.height / blit.downsample[1]));
    }
    if (!blit.size.empty()) layout = {static_cast<int>(blit.size[0]), static_cast<int>(blit.size[1])};
    const bool keeps = before && before->layout() == layout;
    if (exists && keeps && !is_read) return before;
    std::shared_ptr<Image> target = backend().make_image(layout);
    kernels::for_each_row(Box{0, 0, layout.width, layout.height}, [&](int y) {
      keeps ? std::copy_n(before->row(y), 4 * layout.width, target->row(y))
            : std::fill_n(target->row(y), 4 * layout.width, 0.0f);
    });
    return target;
  }

  void blit(const Call& call) {
    const Blit& blit = call.blit;
    const auto is_target = [&](const auto& bound) { return bound.second.name == blit.to; };
    const std::shared_ptr<Image> target =
        target_for(blit, blit.from == blit.to || std::ranges::any_of(call.material.textures, is_target));
    if (call.draws.empty()) {
      const Texture from = find({blit.from});
      backend().copy(*from.image, *target, call.sampler("_MainTex").over(from.sampling).bilinear);
      if (exact_) round_to_8_bits(*target);
    }
    for (const Draw& one : call.draws) {
      draw(call, one, *target);
      if (exact_) round_to_8_bits(*target);
    }
    targets_[blit.to] = target;
  }

  std::vector<double> uniform(const Call& call, const std::string& name, const Reader& reader) const {
    if (const auto given = call.material.uniforms.find(name); given != call.material.uniforms.end()) {
      const Value& value = given->second;
      if (!value.built_in.empty()) return built_in(value.built_in, {}, frame_);
      std::vector<double> numbers = value.numbers(inputs_, frame_.picture.encoding.space);
      if (numbers.size() == 1) numbers.resize(4, numbers[0]);  // A Float property fills a vector.
      return numbers;
    }
    if (is_built_in(name)) return built_in(name, reader, frame_);
    std::vector<double> numbers;
    for (int i = 0; i < 4 && name == "iChannelResolution"; ++i) {
      const auto [width, height] = size_of(call, fmt::format("iChannel{}", i));
      numbers.insert(numbers.end(), {width, height, 1});
    }
    const auto about = about_texture(name);
    if (!about) return numbers;
    if (about->second == "_ST" || about->second == "_HDR") return {1, 1, 0, 0};
    const auto [width, height] = size_of(call, about->first);
    if (about->second == "Size") return {width, height};
    return {1 / width, 1 / height, width, height};
  }

  void draw(const Call& call, const Draw& one, Image& target) {
    const Program& program = *one.compiled.programs[frame_.is_linear() ? 0 : 1];
    std::map<std::string, Texture> bound;
    for (const auto& [name, shape, used] : program.interface().textures) {
      if (used) bound[name] = find(call.texture(name), call.sampler(name).raw, shape);
    }
    const auto sampler = [&](const std::string& name) {
      const std::optional<std::string> texture = texture_of_sampler(name, program.interface());
      if (!texture) return SamplerWords(name).over({});
      return call.sampler(*texture).over(bound.contains(*texture) ? bound.at(*texture).sampling : Sampling{});
    };
    const bool is_hlsl = call.shader->language() == Language::hlsl;
    program.draw(
        {call.blending(one.pass), is_hlsl && frame_.setup.api() == Api::direct3d, vertex_count(one.mesh),
         [&](const std::string& semantic, int vertex) { return attribute(semantic, one.mesh, vertex, frame_); },
         [&](const std::string& name, Function function) {
           return uniform(call, name, {function, one.mesh});
         },
         [&](const std::string& name) -> const Image& { return *bound.at(name).image; }, sampler},
        target);
  }

  const Frame& frame_;
  Textures textures_;
  FormulaInputs inputs_;
  bool exact_;
  std::map<std::string, std::shared_ptr<Image>> targets_;
};

}  // namespace

std::shared_ptr<const Image> run_blits(const std::vector<Call>& calls, const Frame& frame, const Selection& selection,
                                       double scale, bool exact) {
  try {
    return Blitter(frame, selection, scale, exact).run(calls);
  } catch (const Error&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw file_error("{}: {}", frame.scene.name, error.what());
  }
}

}  // namespace limn::shader
