#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <mutex>

#include "core/shader/backend.h"

/// A Vulkan function of a Device.
#define LIMN_VK(device, name) reinterpret_cast<PFN_##name>((device).address_of(#name))

namespace limn::shader {

/// Throws unless the call succeeded.
void check(VkResult result, const char* what);

/// Mesa's CPU driver, lavapipe. It is called directly, as Vulkan's loader would also start every GPU's driver and the
/// layers that look for a display. It lasts as long as the process.
class Device {
 public:
  explicit Device(int threads);

  PFN_vkVoidFunction address_of(const char* name) const;
  VkDevice handle() const { return device_; }
  const VkPhysicalDeviceLimits& limits() const { return properties_.limits; }
  /// Records commands, runs them, and waits. Threads take turns, as the driver spreads each drawing over the cores.
  void run(const std::function<void(VkCommandBuffer)>& record);

 private:
  VkInstance instance_ = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties_{};
  VkDevice device_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  std::mutex mutex_;
};

/// Makes Vulkan objects, and destroys them in the reverse order.
class Objects {
 public:
  explicit Objects(Device& device) : device_(device) {}
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;
  ~Objects();

  template <class Handle>
  Handle keep(Handle handle, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
    undo_.emplace_back([=, this] { destroy(device_.handle(), handle, nullptr); });
    return handle;
  }

  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const std::type_identity_t<Info>& info) {
    Handle handle = VK_NULL_HANDLE;
    check(create(device_.handle(), &info, nullptr, &handle), "make an object");
    return keep(handle, destroy);
  }

  /// Memory, and where the program sees it.
  std::pair<VkDeviceMemory, std::byte*> memory(const VkMemoryRequirements& requirements);
  /// For uniforms or vertices.
  VkBuffer buffer(std::span<const std::byte> contents);

 private:
  Device& device_;
  std::vector<std::function<void()>> undo_;
};

/// `objects.make` for vkCreateKIND and vkDestroyKIND.
#define LIMN_MAKE(device, objects, Kind, ...) \
  (objects).make(LIMN_VK(device, vkCreate##Kind), LIMN_VK(device, vkDestroy##Kind), __VA_ARGS__)

/// Its rows are the driver's own memory, so nothing is uploaded or read back.
class DeviceImage final : public Image {
 public:
  DeviceImage(Device& device, const ImageLayout& layout);

  const ImageLayout& layout() const override { return layout_; }
  float* row(int y, int layer) const override;
  VkImageView view() const { return view_; }
  /// Stretches this over another image.
  void copy_to(DeviceImage& target, bool bilinear) const;

 private:
  Device& device_;
  Objects objects_;
  ImageLayout layout_;
  VkImage image_ = VK_NULL_HANDLE;
  VkImageView view_ = VK_NULL_HANDLE;
  std::byte* pixels_ = nullptr;
  std::size_t row_bytes_ = 0, layer_bytes_ = 0;
};

}  // namespace limn::shader
