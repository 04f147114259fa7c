#include "core/shader/module/pipeline.h"

namespace limn::shader {
namespace {

class MesaBackend final : public Backend {
 public:
  explicit MesaBackend(int threads) : device_(threads) {}

  std::unique_ptr<Program> compile(const Code& vertex, const Code& fragment, const std::string& origin) override {
    return std::make_unique<DeviceProgram>(device_, compile_and_link(vertex, fragment, origin));
  }
  std::unique_ptr<Image> make_image(const ImageLayout& layout) override {
    return std::make_unique<DeviceImage>(device_, layout);
  }
  void copy(const Image& from, Image& to, bool bilinear) override {
    static_cast<const DeviceImage&>(from).copy_to(static_cast<DeviceImage&>(to), bilinear);
  }

 private:
  Device device_;
};

}  // namespace
}  // namespace limn::shader

extern "C" [[gnu::visibility("default")]] limn::shader::Backend* limn_shader_backend(int threads) {
  static auto* const backend = new limn::shader::MesaBackend(threads);
  return backend;
}
