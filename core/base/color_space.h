#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

/// What a picture's numbers mean as colours.
namespace limn {

using Rgb = std::array<float, 3>;
using RgbRow = std::array<float*, 3>;
/// Changes rows in place. Any thread may call it.
using RowTransform = std::function<void(const RgbRow& rgb, int count)>;

/// By rows.
using ColorMatrix = std::array<double, 9>;
/// CIE x and y of red, green, blue and white.
using Chromaticities = std::array<double, 8>;

/// Three lights whose equal sum is white. The functions that make them give nothing if they span no colour space, and
/// give well-known primaries exactly where the numbers are those but for rounding.
struct Primaries {
  ColorMatrix to_rec709{1, 0, 0, 0, 1, 0, 0, 0, 1};  ///< Linear, with white adapted.

  static std::optional<Primaries> from_chromaticities(const Chromaticities& xy);
  /// The columns are the lights in CIE XYZ.
  static std::optional<Primaries> from_xyz(const ColorMatrix& to_xyz);
  /// From a matrix that takes linear values in `known` to linear values in the wanted primaries.
  static std::optional<Primaries> reached_from(const Primaries& known, const ColorMatrix& matrix);

  /// Under a white of D65.
  Chromaticities chromaticities() const;
  bool operator==(const Primaries&) const = default;
};

struct KnownPrimaries {
  std::string_view id;  ///< As in the Color Interop Forum's IDs.
  Primaries primaries;
  /// What OpenColorIO configs call the linear space, with commas between.
  std::string_view linear_names;
};
std::span<const KnownPrimaries> known_primaries();
/// Null if they are not well known.
const KnownPrimaries* find_known(const Primaries& primaries);

/// How stored values stand for linear light.
struct Transfer {
  enum class Kind {
    linear,
    srgb,
    power,
    other,
    data,  ///< The values are no colours, and are never converted.
  };
  /// What a profile or an OpenColorIO config defines. For a tag that limn does not know, both functions throw.
  struct Other {
    std::string identity;
    RowTransform decode, encode;
    bool is_linear = false, is_unknown = false;
  };

  Kind kind = Kind::linear;
  float gamma = 1;  ///< Of a power.
  std::shared_ptr<const Other> other{};

  bool operator==(const Transfer& that) const;
};

struct ColorSpace {
  Primaries primaries;
  Transfer transfer;
  /// An interop ID, or a space of the OpenColorIO config; empty if it was given no name.
  std::string name;

  /// Linear Rec. 709.
  ColorSpace() = default;
  ColorSpace(const Primaries& lights, Transfer curve = {}, std::string called = "")
      : primaries(lights), transfer(std::move(curve)), name(std::move(called)) {}
  static ColorSpace srgb() { return {{}, {Transfer::Kind::srgb}}; }
  /// One that cannot be converted to any other: trying throws a file Error with the complaint.
  static ColorSpace unknown(const std::string& identity, const std::string& complaint, bool is_linear = false);
  /// An ID of the Color Interop Forum, such as lin_ap1_scene, if it is one whose parts limn knows.
  static std::optional<ColorSpace> from_interop_id(std::string_view id);
  /// Such an ID, or a usual name of a linear space, such as ACEScg, in any letter case.
  static std::optional<ColorSpace> from_name(std::string_view name);

  /// Data counts as linear.
  bool is_linear() const;
  bool is_unknown() const { return transfer.other && transfer.other->is_unknown; }
  /// With the same primaries.
  ColorSpace linear() const;
  /// Such as "linear, ap1 primaries".
  std::string description() const;
  /// Names do not count.
  bool operator==(const ColorSpace& that) const { return primaries == that.primaries && transfer == that.transfer; }
};

/// Converts rows in place. With `alpha` they are premultiplied, and curves apply to the straight colour. Nothing is
/// clipped, so a colour outside the new primaries has a negative value.
void convert(const ColorSpace& from, const ColorSpace& to, const RgbRow& rgb, int count, const float* alpha = nullptr);
Rgb converted(const ColorSpace& from, const ColorSpace& to, Rgb color);

}  // namespace limn
