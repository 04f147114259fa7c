// Each function is compiled alone, and legalised by SPIRV-Tools, which inlines it and drops what cannot reach its
// result. What is left is what it uses. Direct3D joins two functions by semantics and Vulkan by numbers, so the
// locations and bindings are then renumbered in place. The validator has the last word, as Mesa trusts what it is
// given.
#include "core/shader/module/linker.h"

#include <spirv-tools/optimizer.hpp>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "core/shader/module/arithmetic.h"

namespace limn::shader {
namespace {

/// Runs one of SPIRV-Tools, given where it should report.
void run_tool(const std::function<bool(const spvtools::MessageConsumer&)>& tool) {
  std::string said;
  if (tool([&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { said = message; }))
    return;
  throw std::runtime_error("the compiler cannot translate it: " + said.substr(0, said.find('\n')));
}

Spirv legalised(const Spirv& spirv) {
  Spirv result;
  run_tool([&](const spvtools::MessageConsumer& report) {
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    optimizer.SetMessageConsumer(report);
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    return optimizer.RegisterLegalizationPasses().Run(spirv.data(), spirv.size(), &result, options);
  });
  return result;
}

void validate(const Spirv& spirv) {
  run_tool([&](const spvtools::MessageConsumer& report) {
    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_1);
    tools.SetMessageConsumer(report);
    return tools.Validate(spirv);
  });
}

template <class Item>
Item& item_named(std::vector<Item>& items, const std::string& name) {
  const auto found = std::ranges::find(items, name, &Item::name);
  return found != items.end() ? *found : items.emplace_back(Item{name});
}

class Linker {
 public:
  Linked linked;

  void add(const Code& code, Function function, const Spirv& spirv) {
    Spirv& legal = linked.spirv[static_cast<int>(function)];
    linked.entries[static_cast<int>(function)] = code.entry;
    const Reflection declared = reflect(spirv);
    // Once before constants are folded, and again for the constants and undefined values that this brings to light.
    legal = with_usual_arithmetic(legalised(with_usual_arithmetic(spirv, code.language)), code.language);
    const Reflection kept = reflect(legal);
    for (const Resource& resource : declared.resources) declare(resource);
    for (const Resource& resource : kept.resources) {
      if (resource.used) bind(resource, function, legal);
    }
    if (function == Function::vertex) {
      place_vertex(kept, legal);
    } else {
      place_fragment(kept, legal);
    }
    validate(legal);
  }

 private:
  static bool is_texture(const Resource& resource) {
    return resource.kind == Resource::Kind::texture || resource.kind == Resource::Kind::texture_with_sampler;
  }

  void declare(const Resource& resource) {
    if (is_texture(resource)) item_named(linked.interface.textures, resource.name).shape = resource.shape;
    for (const Member& member : resource.members) {
      Interface::Uniform& uniform = item_named(linked.interface.uniforms, member.name);
      uniform.count = static_cast<int>(member.scalars.size());
      uniform.whole = std::ranges::count(member.scalars, Scalar::Type::real, &Scalar::type) == 0;
    }
  }

  void bind(const Resource& resource, Function function, Spirv& spirv) {
    if (resource.kind == Resource::Kind::other || resource.binding_word == 0 || resource.set_word == 0)
      throw std::runtime_error("'" + resource.name + "' is not supported: a shader can read only numbers and single " +
                               "textures of floats, and can write only its target");
    spirv[resource.set_word] = 0;
    spirv[resource.binding_word] = static_cast<std::uint32_t>(linked.bindings.size());
    linked.bindings.push_back({function, resource});
    if (is_texture(resource)) item_named(linked.interface.textures, resource.name).used = true;
    if (resource.kind == Resource::Kind::sampler) linked.interface.samplers.push_back(resource.name);
    for (const Member& member : resource.members)
      item_named(linked.interface.uniforms, member.name).used_by[static_cast<int>(function)] |= member.used;
  }

  void place_vertex(const Reflection& reflection, Spirv& spirv) {
    linked.interface.reads_vertex_id = reflection.reads_vertex_id;
    std::vector<std::string>& attributes = linked.interface.attributes;
    for (const Varying& input : reflection.inputs) {
      spirv[input.location_word] = static_cast<std::uint32_t>(attributes.size());
      for (int i = 0; i < input.locations; ++i)
        attributes.push_back(input.used ? later_semantic(input.semantic, i) : "");
    }
    for (const Varying& output : reflection.outputs) {
      spirv[output.location_word] = next_location_;
      for (int i = 0; i < output.locations; ++i) locations_[later_semantic(output.semantic, i)] = next_location_++;
    }
    constexpr std::uint32_t most = 31;  // Mesa's 32, less the position.
    if (next_location_ > most || attributes.size() > most)
      throw std::runtime_error("its vertex function takes or gives more than " + std::to_string(most) + " values");
  }

  void place_fragment(const Reflection& reflection, Spirv& spirv) {
    for (const Varying& input : reflection.inputs) {
      const auto written = locations_.find(input.semantic);
      if (written == locations_.end() && input.used)
        throw std::runtime_error("its fragment function reads " + input.semantic +
                                 ", which its vertex function does not give");
      spirv[input.location_word] = written != locations_.end() ? written->second : next_location_++;
    }
    if (reflection.writes_depth)
      throw std::runtime_error("writing SV_Depth is not supported: there is no depth buffer");
    if (reflection.outputs.size() > 1 || (!reflection.outputs.empty() && reflection.outputs[0].locations > 1))
      throw std::runtime_error("writing several targets at once is not supported");
    for (const Varying& output : reflection.outputs) spirv[output.location_word] = 0;
  }

  std::map<std::string, std::uint32_t> locations_;  ///< Of what the vertex function gives, by semantic.
  std::uint32_t next_location_ = 0;
};

}  // namespace

Linked compile_and_link(const Code& vertex, const Code& fragment, const std::string& origin) {
  const Spirv first = to_spirv(vertex, Function::vertex, origin),
              second = to_spirv(fragment, Function::fragment, origin);
  Linker linker;
  try {
    linker.add(vertex, Function::vertex, first);
    linker.add(fragment, Function::fragment, second);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(origin + ": " + error.what());
  }
  return std::move(linker.linked);
}

}  // namespace limn::shader
