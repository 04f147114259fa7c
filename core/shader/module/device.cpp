#include "core/shader/module/device.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <stdexcept>

/// How Vulkan's loader enters any driver.
extern "C" PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* name);

namespace limn::shader {

void check(VkResult result, const char* what) {
  if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY) throw std::bad_alloc();
  if (result < 0)
    throw std::runtime_error(std::string("Mesa could not ") + what + ": Vulkan error " + std::to_string(result));
}

PFN_vkVoidFunction Device::address_of(const char* name) const {
  const PFN_vkVoidFunction address = vk_icdGetInstanceProcAddr(instance_, name);
  if (address == nullptr) throw std::runtime_error(std::string("Mesa lacks ") + name + "; limn needs 22.3 or later");
  return address;
}

Device::Device(int threads) {
  // Mesa takes its settings only from the environment. Its cache would write in the user's home.
  setenv("LP_NUM_THREADS", std::to_string(threads > 1 ? threads : 0).c_str(), 1);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);

  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo instance{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                      .pApplicationInfo = &application};
  check(LIMN_VK(*this, vkCreateInstance)(&instance, nullptr, &instance_), "start");
  std::uint32_t count = 1;
  VkPhysicalDevice cpu = VK_NULL_HANDLE;
  check(LIMN_VK(*this, vkEnumeratePhysicalDevices)(instance_, &count, &cpu), "find the CPU");
  if (count == 0) throw std::runtime_error("Mesa's lavapipe has no device for this CPU");
  LIMN_VK(*this, vkGetPhysicalDeviceProperties)(cpu, &properties_);

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkPhysicalDeviceVulkan13Features later{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                               .dynamicRendering = VK_TRUE,
                                               .maintenance4 = VK_TRUE};
  VkPhysicalDeviceFeatures features;  // All of them: robust access makes a wild index harmless.
  LIMN_VK(*this, vkGetPhysicalDeviceFeatures)(cpu, &features);
  const VkDeviceCreateInfo device{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &later,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .pEnabledFeatures = &features};
  check(LIMN_VK(*this, vkCreateDevice)(cpu, &device, nullptr, &device_), "open its device");
  LIMN_VK(*this, vkGetDeviceQueue)(device_, 0, 0, &queue_);

  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  check(LIMN_VK(*this, vkCreateCommandPool)(device_, &pool, nullptr, &pool_), "make a command pool");
  const VkCommandBufferAllocateInfo commands{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
  check(LIMN_VK(*this, vkAllocateCommandBuffers)(device_, &commands, &commands_), "make a command buffer");
}

void Device::run(const std::function<void(VkCommandBuffer)>& record) {
  const std::lock_guard lock(mutex_);
  check(LIMN_VK(*this, vkResetCommandPool)(device_, pool_, 0), "reset its commands");
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(LIMN_VK(*this, vkBeginCommandBuffer)(commands_, &begin), "begin its commands");
  record(commands_);
  check(LIMN_VK(*this, vkEndCommandBuffer)(commands_), "end its commands");
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
  check(LIMN_VK(*this, vkQueueSubmit)(queue_, 1, &submit, VK_NULL_HANDLE), "draw");
  check(LIMN_VK(*this, vkQueueWaitIdle)(queue_), "finish drawing");
}

Objects::~Objects() {
  for (; !undo_.empty(); undo_.pop_back()) undo_.back()();
}

std::pair<VkDeviceMemory, std::byte*> Objects::memory(const VkMemoryRequirements& requirements) {
  // lavapipe has one type of memory, which is the process's own.
  VkDeviceMemory memory = make(LIMN_VK(device_, vkAllocateMemory), LIMN_VK(device_, vkFreeMemory),
                               {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = requirements.size});
  void* address = nullptr;
  check(LIMN_VK(device_, vkMapMemory)(device_.handle(), memory, 0, VK_WHOLE_SIZE, 0, &address), "map memory");
  return {memory, static_cast<std::byte*>(address)};
}

VkBuffer Objects::buffer(std::span<const std::byte> contents) {
  VkBuffer buffer = LIMN_MAKE(device_, *this, Buffer,
                              {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = contents.size(),
                               .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT});
  VkMemoryRequirements requirements;
  LIMN_VK(device_, vkGetBufferMemoryRequirements)(device_.handle(), buffer, &requirements);
  const auto [backing, address] = memory(requirements);
  check(LIMN_VK(device_, vkBindBufferMemory)(device_.handle(), buffer, backing, 0), "bind a buffer");
  std::memcpy(address, contents.data(), contents.size());
  return buffer;
}

DeviceImage::DeviceImage(Device& device, const ImageLayout& layout)
    : device_(device), objects_(device), layout_(layout) {
  const auto width = static_cast<std::uint32_t>(layout.width), height = static_cast<std::uint32_t>(layout.height),
             layers = static_cast<std::uint32_t>(layout.layers);
  const bool volume = layout.shape == Shape::volume;
  const std::uint32_t longest = volume ? device.limits().maxImageDimension3D : device.limits().maxImageDimension2D;
  // The driver addresses an image with signed 32-bit offsets.
  if (std::max({width, height, layers}) > longest || 4.0 * layout.channels * width * height * layers >= 0x1p31)
    throw std::runtime_error("a shader takes pictures of up to " + std::to_string(longest) +
                             " pixels a side and 134 million in all, and this one is " + std::to_string(width) + "x" +
                             std::to_string(height));
  const VkFormat format = layout.channels == 1 ? VK_FORMAT_R32_SFLOAT : VK_FORMAT_R32G32B32A32_SFLOAT;
  const VkImageUsageFlags as_target = layout.shape == Shape::flat ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : 0;
  image_ =
      LIMN_MAKE(device, objects_, Image,
                {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                 .flags = layout.shape == Shape::cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
                 .imageType = volume ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
                 .format = format,
                 .extent = {width, height, volume ? layers : 1},
                 .mipLevels = 1,
                 .arrayLayers = volume ? 1 : layers,
                 .samples = VK_SAMPLE_COUNT_1_BIT,
                 .tiling = VK_IMAGE_TILING_LINEAR,
                 .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                          VK_IMAGE_USAGE_TRANSFER_DST_BIT | as_target});
  VkMemoryRequirements requirements;
  LIMN_VK(device, vkGetImageMemoryRequirements)(device.handle(), image_, &requirements);
  const auto [memory, address] = objects_.memory(requirements);
  check(LIMN_VK(device, vkBindImageMemory)(device.handle(), image_, memory, 0), "bind an image");

  const VkImageSubresource first{VK_IMAGE_ASPECT_COLOR_BIT};
  VkSubresourceLayout place;
  LIMN_VK(device, vkGetImageSubresourceLayout)(device.handle(), image_, &first, &place);
  pixels_ = address + place.offset;
  row_bytes_ = place.rowPitch;
  layer_bytes_ = volume ? place.depthPitch : place.arrayPitch;

  constexpr std::array view_types{VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE, VK_IMAGE_VIEW_TYPE_3D,
                                  VK_IMAGE_VIEW_TYPE_2D_ARRAY};
  const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, volume ? 1 : layers};
  view_ = LIMN_MAKE(device, objects_, ImageView,
                    {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                     .image = image_,
                     .viewType = view_types.at(static_cast<int>(layout.shape)),
                     .format = format,
                     .subresourceRange = all});
  device.run([&](VkCommandBuffer commands) {  // The one layout that suits the program and every command.
    const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .image = image_,
                                       .subresourceRange = all};
    const auto wait = LIMN_VK(device, vkCmdPipelineBarrier);
    wait(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
         &barrier);
  });
}

float* DeviceImage::row(int y, int layer) const {
  return reinterpret_cast<float*>(pixels_ + y * row_bytes_ + layer * layer_bytes_);
}

void DeviceImage::copy_to(DeviceImage& target, bool bilinear) const {
  const VkImageSubresourceLayers color{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
  const VkImageBlit whole{
      color, {{}, {layout_.width, layout_.height, 1}}, color, {{}, {target.layout_.width, target.layout_.height, 1}}};
  device_.run([&](VkCommandBuffer commands) {
    const auto blit = LIMN_VK(device_, vkCmdBlitImage);
    blit(commands, image_, VK_IMAGE_LAYOUT_GENERAL, target.image_, VK_IMAGE_LAYOUT_GENERAL, 1, &whole,
         bilinear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
  });
}

}  // namespace limn::shader
