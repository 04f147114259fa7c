#include "core/shader/module/pipeline.h"

#include <algorithm>
#include <bit>

namespace limn::shader {
namespace {

using Attribute = std::array<float, 4>;

/// By Resource::Kind, Function, Factor, Operation and Wrap.
constexpr std::array descriptor_types{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                      VK_DESCRIPTOR_TYPE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER};
constexpr std::array stage_bits{VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT};
constexpr std::array blend_factors{VK_BLEND_FACTOR_ZERO,
                                   VK_BLEND_FACTOR_ONE,
                                   VK_BLEND_FACTOR_DST_COLOR,
                                   VK_BLEND_FACTOR_SRC_COLOR,
                                   VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR,
                                   VK_BLEND_FACTOR_SRC_ALPHA,
                                   VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR,
                                   VK_BLEND_FACTOR_DST_ALPHA,
                                   VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA,
                                   VK_BLEND_FACTOR_SRC_ALPHA_SATURATE,
                                   VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA};
constexpr std::array blend_operations{VK_BLEND_OP_ADD, VK_BLEND_OP_SUBTRACT, VK_BLEND_OP_REVERSE_SUBTRACT,
                                      VK_BLEND_OP_MIN, VK_BLEND_OP_MAX};
constexpr std::array address_modes{VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
                                   VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};

auto look_up(const auto& table, auto key) { return table.at(static_cast<std::size_t>(key)); }
std::uint32_t count_of(const auto& items) { return static_cast<std::uint32_t>(items.size()); }

VkPipelineColorBlendAttachmentState blend_state(const Blending& blending) {
  const auto& [color, alpha, writes] = blending;
  VkColorComponentFlags mask = 0;
  for (int c = 0; c < 4; ++c) mask |= writes[c] ? 1U << c : 0;
  return {color != Blending::Rule{} || alpha != Blending::Rule{} ? VK_TRUE : VK_FALSE,
          look_up(blend_factors, color.source),
          look_up(blend_factors, color.target),
          look_up(blend_operations, color.operation),
          look_up(blend_factors, alpha.source),
          look_up(blend_factors, alpha.target),
          look_up(blend_operations, alpha.operation),
          mask};
}

std::uint32_t bits_of(double value, Scalar::Type type) {
  if (type == Scalar::Type::real) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return static_cast<std::uint32_t>(static_cast<std::int64_t>(std::clamp(value, -0x1p31, 0x1p32 - 1)));
}

std::vector<std::uint32_t> block_contents(const Linked::Binding& binding, const Drawing& drawing) {
  std::vector<std::uint32_t> words(4);
  for (const Member& member : binding.resource.members) {
    if (!member.used) continue;
    std::vector<double> values = drawing.uniform(member.name, binding.function);
    values.resize(member.scalars.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::size_t word = member.scalars[i].offset / 4;
      words.resize(std::max(words.size(), (word / 4 + 1) * 4));
      words[word] = bits_of(values[i], member.scalars[i].type);
    }
  }
  return words;
}

VkSamplerCreateInfo sampler_state(const Sampling& sampling) {
  const VkFilter filter = sampling.bilinear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  return {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
          .magFilter = filter,
          .minFilter = filter,
          .addressModeU = look_up(address_modes, sampling.wrap[0]),
          .addressModeV = look_up(address_modes, sampling.wrap[1]),
          .addressModeW = look_up(address_modes, sampling.wrap[1])};
}

}  // namespace

DeviceProgram::DeviceProgram(Device& device, Linked linked)
    : device_(device), linked_(std::move(linked)), objects_(device) {
  for (int i = 0; i < 2; ++i) {
    stages_[i] = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = stage_bits[i],
                  .module = LIMN_MAKE(device, objects_, ShaderModule,
                                      {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = linked_.spirv[i].size() * sizeof(std::uint32_t),
                                       .pCode = linked_.spirv[i].data()}),
                  .pName = linked_.entries[i].c_str()};
  }
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (const auto& [function, resource] : linked_.bindings) {
    bindings.push_back({count_of(bindings), look_up(descriptor_types, resource.kind), 1,
                        static_cast<VkShaderStageFlags>(look_up(stage_bits, function))});
  }
  set_layout_ = LIMN_MAKE(device, objects_, DescriptorSetLayout,
                          {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                           .bindingCount = count_of(bindings),
                           .pBindings = bindings.data()});
  layout_ = LIMN_MAKE(
      device, objects_, PipelineLayout,
      {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set_layout_});
}

VkPipeline DeviceProgram::pipeline_for(const Blending& blending) const {
  const std::lock_guard lock(mutex_);
  for (const auto& [known, pipeline] : pipelines_) {
    if (known == blending) return pipeline;
  }

  std::vector<VkVertexInputAttributeDescription> attributes;
  for (std::uint32_t i = 0; i < count_of(interface().attributes); ++i)
    attributes.push_back({i, 0, VK_FORMAT_R32G32B32A32_SFLOAT, i * std::uint32_t{sizeof(Attribute)}});
  const VkVertexInputBindingDescription vertices{0, count_of(attributes) * std::uint32_t{sizeof(Attribute)}};
  const VkPipelineVertexInputStateCreateInfo input{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                   .vertexBindingDescriptionCount = attributes.empty() ? 0U : 1U,
                                                   .pVertexBindingDescriptions = &vertices,
                                                   .vertexAttributeDescriptionCount = count_of(attributes),
                                                   .pVertexAttributeDescriptions = attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .depthClampEnable = VK_TRUE,  // So that no z clips a triangle, whichever platform's range it was meant for.
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState rule = blend_state(blending);
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1, .pAttachments = &rule};
  constexpr std::array by_target{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 .dynamicStateCount = count_of(by_target),
                                                 .pDynamicStates = by_target.data()};
  const VkFormat format = VK_FORMAT_R32G32B32A32_SFLOAT;
  const VkPipelineRenderingCreateInfo target{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                             .colorAttachmentCount = 1,
                                             .pColorAttachmentFormats = &format};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &target,
                                          .stageCount = count_of(stages_),
                                          .pStages = stages_.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = layout_};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(LIMN_VK(device_, vkCreateGraphicsPipelines)(device_.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "take the shader");
  return pipelines_.emplace_back(blending, objects_.keep(pipeline, LIMN_VK(device_, vkDestroyPipeline))).second;
}

VkDescriptorSet DeviceProgram::describe(const Drawing& drawing, Objects& objects) const {
  std::vector<VkDescriptorPoolSize> sizes;
  for (const VkDescriptorType type : descriptor_types) sizes.push_back({type, count_of(linked_.bindings) + 1});
  const VkDescriptorSetAllocateInfo request{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = LIMN_MAKE(device_, objects, DescriptorPool,
                                  {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                   .maxSets = 1,
                                   .poolSizeCount = count_of(sizes),
                                   .pPoolSizes = sizes.data()}),
      .descriptorSetCount = 1,
      .pSetLayouts = &set_layout_};
  VkDescriptorSet set = VK_NULL_HANDLE;
  check(LIMN_VK(device_, vkAllocateDescriptorSets)(device_.handle(), &request, &set), "make a descriptor set");

  for (std::uint32_t number = 0; number < count_of(linked_.bindings); ++number) {
    using Kind = Resource::Kind;
    const Linked::Binding& binding = linked_.bindings[number];
    const Resource& resource = binding.resource;
    VkDescriptorBufferInfo buffer{.range = VK_WHOLE_SIZE};
    VkDescriptorImageInfo image{.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    if (resource.kind == Kind::block) {
      const std::vector<std::uint32_t> words = block_contents(binding, drawing);
      buffer.buffer = objects.buffer(std::as_bytes(std::span(words)));
    }
    if (resource.kind == Kind::texture || resource.kind == Kind::texture_with_sampler)
      image.imageView = static_cast<const DeviceImage&>(drawing.texture(resource.name)).view();
    if (resource.kind == Kind::sampler || resource.kind == Kind::texture_with_sampler)
      image.sampler = LIMN_MAKE(device_, objects, Sampler, sampler_state(drawing.sampler(resource.name)));
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = number,
                                     .descriptorCount = 1,
                                     .descriptorType = look_up(descriptor_types, resource.kind),
                                     .pImageInfo = &image,
                                     .pBufferInfo = &buffer};
    LIMN_VK(device_, vkUpdateDescriptorSets)(device_.handle(), 1, &write, 0, nullptr);
  }
  return set;
}

void DeviceProgram::draw(const Drawing& drawing, Image& target) const {
  VkPipeline pipeline = pipeline_for(drawing.blending);
  Objects objects(device_);
  VkDescriptorSet set = describe(drawing, objects);
  std::vector<Attribute> attributes;
  for (int vertex = 0; vertex < drawing.vertices; ++vertex) {
    for (const std::string& semantic : interface().attributes)
      attributes.push_back(drawing.attribute(semantic, vertex));
  }
  VkBuffer vertices = attributes.empty() ? VK_NULL_HANDLE : objects.buffer(std::as_bytes(std::span(attributes)));

  const auto width = static_cast<float>(target.layout().width), height = static_cast<float>(target.layout().height);
  const VkViewport viewport{0, drawing.y_down ? height : 0, width, drawing.y_down ? -height : height, 0, 1};
  const VkRect2D area{{}, {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)}};
  const VkRenderingAttachmentInfo attachment{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView = static_cast<DeviceImage&>(target).view(),
                                             .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                             .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
  const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = area,
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &attachment};
  device_.run([&](VkCommandBuffer commands) {
    const VkDeviceSize start = 0;
    const VkPipelineBindPoint graphics = VK_PIPELINE_BIND_POINT_GRAPHICS;
    LIMN_VK(device_, vkCmdBeginRendering)(commands, &rendering);
    LIMN_VK(device_, vkCmdBindPipeline)(commands, graphics, pipeline);
    LIMN_VK(device_, vkCmdBindDescriptorSets)(commands, graphics, layout_, 0, 1, &set, 0, nullptr);
    if (vertices != VK_NULL_HANDLE) LIMN_VK(device_, vkCmdBindVertexBuffers)(commands, 0, 1, &vertices, &start);
    LIMN_VK(device_, vkCmdSetViewport)(commands, 0, 1, &viewport);
    LIMN_VK(device_, vkCmdSetScissor)(commands, 0, 1, &area);
    LIMN_VK(device_, vkCmdDraw)(commands, drawing.vertices, 1, 0, 0);
    LIMN_VK(device_, vkCmdEndRendering)(commands);
  });
}

}  // namespace limn::shader
