#include "core/tune/overlay.h"

#include "kernels/image/parallel.h"

namespace limn::tune {

Pixels overlay_pixels(const Box& display, const Plane& matte) {
  constexpr int rows_for_a_pixel = 540, period = 10;
  // A light stripe beside a dark one shows on any picture.
  constexpr std::array<std::array<std::uint8_t, 4>, 2> stripes{{{140, 225, 255, 190}, {0, 40, 90, 110}}};
  const int thickness = std::max(display.height() / rows_for_a_pixel, 1);
  const auto pixels = std::make_shared<std::string>(4 * display.area(), '\0');
  const Box box = intersect(display, matte.box());
  kernels::for_each_row(box, [&](int y) {
    for (int x = box.x0; x < box.x1; ++x) {
      const std::int64_t column = x - display.x0, row = y - display.y0, stripe = (column + row) / thickness % period;
      if (stripe >= std::ssize(stripes)) continue;
      std::array<std::uint8_t, 4> color = stripes[stripe];
      color[3] = static_cast<std::uint8_t>(static_cast<float>(color[3]) * std::clamp(*matte.at(x, y), 0.0f, 1.0f));
      std::ranges::copy(color, pixels->begin() + 4 * (row * display.width() + column));
    }
  });
  return pixels;
}

}  // namespace limn::tune
