#pragma once

#include "core/shader/module/device.h"
#include "core/shader/module/linker.h"

namespace limn::shader {

/// A linked program on the device. Mesa turns it into machine code when it first draws.
class DeviceProgram final : public Program {
 public:
  DeviceProgram(Device& device, Linked linked);

  const Interface& interface() const override { return linked_.interface; }
  void draw(const Drawing& drawing, Image& target) const override;

 private:
  VkPipeline pipeline_for(const Blending& blending) const;
  VkDescriptorSet describe(const Drawing& drawing, Objects& objects) const;

  Device& device_;
  Linked linked_;
  mutable Objects objects_;
  std::array<VkPipelineShaderStageCreateInfo, 2> stages_{};
  VkDescriptorSetLayout set_layout_ = VK_NULL_HANDLE;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  mutable std::mutex mutex_;
  mutable std::vector<std::pair<Blending, VkPipeline>> pipelines_;
};

}  // namespace limn::shader
