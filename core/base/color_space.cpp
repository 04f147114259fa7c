// Every space is tied to linear Rec. 709 by a curve and a matrix, so a conversion decodes, multiplies and encodes.
// Whites are matched by Bradford's chromatic adaptation, as in ICC profiles and the ACES configs.
#include "core/base/color_space.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/base/error.h"
#include "core/base/text.h"
#include "kernels/color/color.h"
#include "kernels/image/rows.h"

namespace limn {
namespace {

using Triple = std::array<double, 3>;

constexpr Chromaticities rec709_xy{0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329};

ColorMatrix product(const ColorMatrix& a, const ColorMatrix& b) {
  ColorMatrix result{};
  for (int i = 0; i < 9; ++i) {
    for (int k = 0; k < 3; ++k) result[i] += a[i / 3 * 3 + k] * b[3 * k + i % 3];
  }
  return result;
}

Triple applied(const ColorMatrix& m, const Triple& v) {
  const auto row = [&](int r) { return m[3 * r] * v[0] + m[3 * r + 1] * v[1] + m[3 * r + 2] * v[2]; };
  return {row(0), row(1), row(2)};
}

ColorMatrix diagonal(const Triple& v) { return {v[0], 0, 0, 0, v[1], 0, 0, 0, v[2]}; }

/// Not finite if there is none.
ColorMatrix inverted(const ColorMatrix& m) {
  const auto cofactor = [&](int r, int c) {
    const auto at = [&](int down, int across) { return m[(r + down) % 3 * 3 + (c + across) % 3]; };
    return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
  };
  const double determinant = m[0] * cofactor(0, 0) + m[1] * cofactor(0, 1) + m[2] * cofactor(0, 2);
  ColorMatrix result{};
  for (int i = 0; i < 9; ++i) result[i] = cofactor(i % 3, i / 3) / determinant;
  return result;
}

ColorMatrix xyz_matrix(const Chromaticities& xy) {
  const auto z = [&](int i) { return 1 - xy[2 * i] - xy[2 * i + 1]; };
  const ColorMatrix lights{xy[0], xy[2], xy[4], xy[1], xy[3], xy[5], z(0), z(1), z(2)};
  return product(lights, diagonal(applied(inverted(lights), {xy[6] / xy[7], 1, z(3) / xy[7]})));
}

Primaries adapted(const ColorMatrix& to_xyz) {
  constexpr ColorMatrix to_cones{0.8951, 0.2664, -0.1614, -0.7502, 1.7135, 0.0367, 0.0389, -0.0685, 1.0296};
  const auto with_unit_white = [&](const ColorMatrix& lights) {
    const ColorMatrix cones = product(to_cones, lights);
    return product(inverted(diagonal(applied(cones, {1, 1, 1}))), cones);
  };
  return {product(inverted(with_unit_white(xyz_matrix(rec709_xy))), with_unit_white(to_xyz))};
}

std::optional<Primaries> settled(const Primaries& found) {
  constexpr double rounding = 0.012;  // Rec. 601's primaries, the nearest others to Rec. 709's, are 0.044 away.
  constexpr double largest_entry = 1000;
  const auto is_sane = [](double entry) { return std::abs(entry) < largest_entry; };
  if (!std::ranges::all_of(found.to_rec709, is_sane) || !std::ranges::all_of(inverted(found.to_rec709), is_sane))
    return std::nullopt;
  for (const KnownPrimaries& known : known_primaries()) {
    const auto is_near = [](double a, double b) { return std::abs(a - b) < rounding; };
    if (std::ranges::equal(known.primaries.to_rec709, found.to_rec709, is_near)) return known.primaries;
  }
  return found;
}

/// `word` is the first of an interop ID.
std::optional<Transfer> transfer_called(std::string_view word, std::string_view primaries) {
  if (word == "lin") return Transfer{};
  if (primaries == "ciexyzd65") return std::nullopt;
  if (word == "srgb" || word == "srgbe") return Transfer{Transfer::Kind::srgb};
  if (word == "g22" && primaries == "adobergb") return Transfer{Transfer::Kind::power, 563.0f / 256};
  const long long tenths = word.size() == 3 && word[0] == 'g' ? to_integer(word.substr(1)).value_or(0) : 0;
  if (tenths <= 10) return std::nullopt;
  return Transfer{Transfer::Kind::power, static_cast<float>(tenths) / 10};
}

void apply_curve(const Transfer& transfer, bool decodes, const RgbRow& rgb, int count) {
  if (transfer.kind == Transfer::Kind::other)
    return (decodes ? transfer.other->decode : transfer.other->encode)(rgb, count);
  for (float* row : rgb) {
    if (transfer.kind == Transfer::Kind::srgb) {
      (decodes ? kernels::decode_srgb : kernels::encode_srgb)(row, count);
    } else {
      kernels::raise_to_power(row, decodes ? transfer.gamma : 1 / transfer.gamma, count);
    }
  }
}

void apply_transfer(const Transfer& transfer, bool decodes, const RgbRow& rgb, const float* alpha, int count) {
  if (transfer.kind == Transfer::Kind::linear) return;
  if (alpha == nullptr) return apply_curve(transfer, decodes, rgb, count);
  std::vector<float> coverage(alpha, alpha + count);
  for (const float* row : rgb) kernels::maximum(row, coverage.data(), coverage.data(), count);  // Light has no alpha.
  kernels::saturate_row(coverage.data(), coverage.data(), count);
  for (float* row : rgb) kernels::divide(row, coverage.data(), row, count);
  apply_curve(transfer, decodes, rgb, count);
  for (float* row : rgb) kernels::multiply(row, coverage.data(), 1, row, count);
}

}  // namespace

std::optional<Primaries> Primaries::from_chromaticities(const Chromaticities& xy) { return from_xyz(xyz_matrix(xy)); }

std::optional<Primaries> Primaries::from_xyz(const ColorMatrix& to_xyz) { return settled(adapted(to_xyz)); }

std::optional<Primaries> Primaries::reached_from(const Primaries& known, const ColorMatrix& matrix) {
  return settled({product(known.to_rec709, inverted(matrix))});
}

Chromaticities Primaries::chromaticities() const {
  const ColorMatrix xyz = product(xyz_matrix(rec709_xy), to_rec709);
  Chromaticities xy = rec709_xy;
  for (int c = 0; c < 3; ++c) {
    for (int i = 0; i < 2; ++i) xy[2 * c + i] = xyz[3 * i + c] / (xyz[c] + xyz[3 + c] + xyz[6 + c]);
  }
  return xy;
}

std::span<const KnownPrimaries> known_primaries() {
  const auto at = [](const Chromaticities& xy) { return adapted(xyz_matrix(xy)); };
  static const KnownPrimaries table[] = {
      {"ap0", at({0.7347, 0.2653, 0, 1, 0.0001, -0.077, 0.32168, 0.33767}),
       "aces_interchange,ACES2065-1,ACES - ACES2065-1,Linear ACES,lin_ap0"},
      {"ap1", at({0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767}),
       "ACEScg,ACES - ACEScg,Linear ACEScg,lin_ap1"},
      {"rec709", {}, "Linear Rec.709 (sRGB),Linear Rec.709,Utility - Linear - sRGB,lin_rec709,lin_srgb"},
      {"p3d65", at({0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329}),
       "Linear P3-D65,Linear DCI-P3 D65,Utility - Linear - P3-D65,lin_p3d65"},
      {"rec2020", at({0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329}),
       "Linear Rec.2020,Utility - Linear - Rec.2020,lin_rec2020"},
      {"adobergb", at({0.64, 0.33, 0.21, 0.71, 0.15, 0.06, 0.3127, 0.329}), "Linear AdobeRGB,lin_adobergb"},
      {"ciexyzd65", {inverted(xyz_matrix(rec709_xy))}, "Linear CIE-XYZ D65"}};
  return table;
}

const KnownPrimaries* find_known(const Primaries& primaries) {
  const auto found = std::ranges::find(known_primaries(), primaries, &KnownPrimaries::primaries);
  return found != known_primaries().end() ? &*found : nullptr;
}

bool Transfer::operator==(const Transfer& that) const {
  return kind == that.kind && gamma == that.gamma && (other == that.other || other->identity == that.other->identity);
}

ColorSpace ColorSpace::unknown(const std::string& identity, const std::string& complaint, bool is_linear) {
  const RowTransform refuse = [complaint](const RgbRow&, int) { throw file_error("{}", complaint); };
  const Transfer::Other other{identity, refuse, refuse, is_linear, true};
  return {{}, {Transfer::Kind::other, 1, std::make_shared<const Transfer::Other>(other)}};
}

std::optional<ColorSpace> ColorSpace::from_interop_id(std::string_view id) {
  const std::string_view base = id.substr(id.find(':') + 1);  // A reader may drop one namespace.
  if (base == "data") return ColorSpace{{}, {Transfer::Kind::data}, std::string(id)};
  const std::vector<std::string_view> words = split(base, '_');
  if (words.size() != 3 || (words[2] != "scene" && words[2] != "display")) return std::nullopt;
  const auto known = std::ranges::find(known_primaries(), words[1], &KnownPrimaries::id);
  const std::optional<Transfer> transfer = transfer_called(words[0], words[1]);
  if (known == known_primaries().end() || !transfer) return std::nullopt;
  return ColorSpace{known->primaries, *transfer, std::string(id)};
}

std::optional<ColorSpace> ColorSpace::from_name(std::string_view name) {
  const std::string lower = lower_case(name);
  for (const KnownPrimaries& known : known_primaries()) {
    const std::string names = lower_case(known.linear_names);
    if (std::ranges::count(split(names, ','), lower) > 0) return from_interop_id(fmt::format("lin_{}_scene", known.id));
  }
  return from_interop_id(lower);
}

bool ColorSpace::is_linear() const {
  return transfer.other ? transfer.other->is_linear
                        : transfer.kind == Transfer::Kind::linear || transfer.kind == Transfer::Kind::data;
}

ColorSpace ColorSpace::linear() const { return is_linear() ? *this : ColorSpace{primaries}; }

std::string ColorSpace::description() const {
  if (transfer.kind == Transfer::Kind::data) return "data";
  if (is_unknown()) return "unknown to limn";
  if (transfer.other) return name.empty() ? "as its profile defines" : name;
  const KnownPrimaries* known = find_known(primaries);
  const std::string curve = transfer.kind == Transfer::Kind::linear ? "linear"
                            : transfer.kind == Transfer::Kind::srgb ? "sRGB curve"
                                                                    : fmt::format("gamma {:.3g}", transfer.gamma);
  return fmt::format("{}, {} primaries", curve, known != nullptr ? known->id : "its own");
}

void convert(const ColorSpace& from, const ColorSpace& to, const RgbRow& rgb, int count, const float* alpha) {
  if (from == to || from.transfer.kind == Transfer::Kind::data || to.transfer.kind == Transfer::Kind::data) return;
  apply_transfer(from.transfer, true, rgb, alpha, count);
  if (from.primaries != to.primaries) {
    const ColorMatrix exact = product(inverted(to.primaries.to_rec709), from.primaries.to_rec709);
    std::array<float, 9> matrix{};
    std::ranges::transform(exact, matrix.begin(), [](double entry) { return static_cast<float>(entry); });
    kernels::mix_channels(matrix, rgb, count);
  }
  apply_transfer(to.transfer, false, rgb, alpha, count);
}

Rgb converted(const ColorSpace& from, const ColorSpace& to, Rgb color) {
  convert(from, to, {&color[0], &color[1], &color[2]}, 1);
  return color;
}

}  // namespace limn
