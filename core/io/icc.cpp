// Most profiles are three primaries and a curve. Those become a plain ColorSpace, which limn's own kernels convert.
// Little CMS converts the pixels only where a profile is a table.
#include "core/io/icc.h"

#include <lcms2.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/base/error.h"
#include "kernels/image/portable_math.h"

namespace limn::io {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
/// Linear light at evenly spaced values from 0 to 1. It never falls.
using Curve = std::vector<float>;

Profile owned(cmsHPROFILE profile) { return {profile, cmsCloseProfile}; }

Profile open_profile(std::string_view bytes) {
  return owned(bytes.empty() ? nullptr : cmsOpenProfileFromMem(bytes.data(), bytes.size()));
}

/// Null if the profiles cannot be joined. With no cache, threads may share it.
std::shared_ptr<void> join_profiles(const Profile& from, cmsUInt32Number from_format, const Profile& to,
                                    cmsUInt32Number to_format, cmsUInt32Number intent) {
  if (!from || !to) return nullptr;
  void* transform = cmsCreateTransform(from.get(), from_format, to.get(), to_format, intent, cmsFLAGS_NOCACHE);
  return transform != nullptr ? std::shared_ptr<void>(transform, cmsDeleteTransform) : nullptr;
}

/// The result takes the place of the first three rows.
void transform_rows(void* transform, std::span<float* const> rows, float scale, int count) {
  std::vector<float> from(rows.size() * count), to(std::size_t{3} * count);
  for (std::size_t i = 0; i < from.size(); ++i) from[i] = scale * rows[i % rows.size()][i / rows.size()];
  cmsDoTransform(transform, from.data(), to.data(), count);
  for (std::size_t i = 0; i < to.size(); ++i) rows[i % 3][i / 3] = to[i];
}

Transfer other_transfer(const std::string& profile, RowTransform decode, RowTransform encode) {
  return {Transfer::Kind::other, 1,
          std::make_shared<const Transfer::Other>(Transfer::Other{profile, std::move(decode), std::move(encode)})};
}

std::optional<ColorSpace> space_of_tables(const std::string& bytes, const Profile& profile) {
  const Chromaticities xy = Primaries().chromaticities();
  const cmsCIExyY white{xy[6], xy[7], 1};
  const cmsCIExyYTRIPLE lights{{xy[0], xy[1], 1}, {xy[2], xy[3], 1}, {xy[4], xy[5], 1}};
  const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> line(cmsBuildGamma(nullptr, 1), cmsFreeToneCurve);
  cmsToneCurve* const lines[] = {line.get(), line.get(), line.get()};
  const Profile linear = owned(cmsCreateRGBProfile(&white, &lights, lines));
  const auto to_linear = join_profiles(profile, TYPE_RGB_FLT, linear, TYPE_RGB_FLT, INTENT_RELATIVE_COLORIMETRIC),
             back = join_profiles(linear, TYPE_RGB_FLT, profile, TYPE_RGB_FLT, INTENT_RELATIVE_COLORIMETRIC);
  if (!to_linear) return std::nullopt;
  const auto through = [](const std::shared_ptr<void>& transform) -> RowTransform {
    return [transform](const RgbRow& rgb, int count) {
      if (!transform)
        throw file_error("colours cannot be converted into the beauty's ICC profile; give --input-colorspace");
      transform_rows(transform.get(), rgb, 1, count);
    };
  };
  return ColorSpace{{}, other_transfer(bytes, through(to_linear), through(back))};
}

/// Empty if the profile lacks it.
Curve read_curve(const Profile& profile, cmsTagSignature tag) {
  constexpr int steps = 1020;  // Every 8-bit level is a sample.
  const auto* stored = static_cast<const cmsToneCurve*>(cmsReadTag(profile.get(), tag));
  Curve curve;
  for (int i = 0; stored != nullptr && i <= steps; ++i) {
    const float light = cmsEvalToneCurveFloat(stored, static_cast<float>(i) / steps);
    curve.push_back(std::max(i > 0 ? curve.back() : 0, light));
  }
  return curve;
}

/// These two join the samples by lines, which carry on past the ends.
float light_at(const Curve& curve, float value) {
  const auto steps = static_cast<float>(curve.size() - 1);
  const float place = value * steps, below = place > 0 ? std::min(std::floor(place), steps - 1) : 0;
  const auto i = static_cast<std::size_t>(below);
  return curve[i] + (curve[i + 1] - curve[i]) * (place - below);
}

float value_at(const Curve& curve, float light) {
  const auto i = std::lower_bound(curve.begin() + 1, curve.end() - 1, light) - curve.begin() - 1;
  const float rise = curve[i + 1] - curve[i];
  return (static_cast<float>(i) + (rise > 0 ? (light - curve[i]) / rise : 0)) / static_cast<float>(curve.size() - 1);
}

/// Whether encoding the curves' light by `transfer` gives their values back, to within that many 8-bit levels.
bool follows(std::array<Curve, 3> curves, const Transfer& transfer, float levels) {
  const auto count = static_cast<int>(curves[0].size());
  convert({}, {{}, transfer}, {curves[0].data(), curves[1].data(), curves[2].data()}, count);
  for (const Curve& values : curves) {
    for (int i = 0; i < count; ++i) {
      if (!(std::abs(values[i] - static_cast<float>(i) / static_cast<float>(count - 1)) < levels / 255)) return false;
    }
  }
  return true;
}

Transfer transfer_of_curves(const std::string& profile, const std::array<Curve, 3>& curves) {
  // The smallest sRGB profiles have a coarse table. A gamma of 2.2 is 8 levels from the sRGB curve.
  if (Transfer srgb{Transfer::Kind::srgb}; follows(curves, srgb, 2)) return srgb;
  if (follows(curves, {}, 0.5f)) return {};
  if (const double middle = light_at(curves[0], 0.5f); middle > 0.01 && middle < 0.9) {
    const double gamma = std::round(1280 * kernels::portable::log(middle) / kernels::portable::log(0.5)) / 1280;
    if (Transfer power{Transfer::Kind::power, static_cast<float>(gamma)}; follows(curves, power, 0.25f)) return power;
  }
  const auto through = [&](float (*look_up)(const Curve&, float)) -> RowTransform {
    return [curves, look_up](const RgbRow& rgb, int count) {
      for (int c = 0; c < 3; ++c) {
        for (float& value : std::span(rgb[c], count)) value = look_up(curves[c], value);
      }
    };
  };
  return other_transfer(profile, through(light_at), through(value_at));
}

std::optional<Primaries> read_colorants(const Profile& profile) {
  constexpr cmsTagSignature tags[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag, cmsSigBlueColorantTag};
  ColorMatrix to_xyz{};
  for (int c = 0; c < 3; ++c) {
    const auto* light = static_cast<const cmsCIEXYZ*>(cmsReadTag(profile.get(), tags[c]));
    if (light == nullptr) return std::nullopt;
    to_xyz[c] = light->X;
    to_xyz[3 + c] = light->Y;
    to_xyz[6 + c] = light->Z;
  }
  return Primaries::from_xyz(to_xyz);
}

}  // namespace

ProfileKind profile_kind(std::string_view profile) {
  constexpr std::size_t space_field = 16;
  const std::string_view space = profile.size() > space_field ? profile.substr(space_field, 4) : "RGB ";
  return space == "RGB " ? ProfileKind::rgb : space == "GRAY" ? ProfileKind::grey : ProfileKind::other;
}

bool fits_png(std::string_view profile) {
  constexpr std::size_t header_size = 132, version_field = 8;
  std::size_t stated = 0;
  for (const char byte : profile.substr(0, 4)) stated = stated << 8 | static_cast<unsigned char>(byte);
  return stated >= header_size && stated == profile.size() && (profile[version_field] < 4 || stated % 4 == 0);
}

std::optional<ColorSpace> space_of_profile(const std::string& profile) {
  const Profile opened = open_profile(profile);
  if (!opened) return std::nullopt;
  const bool is_grey = profile_kind(profile) == ProfileKind::grey;
  if (!is_grey && cmsIsTag(opened.get(), cmsSigAToB0Tag) != 0 && cmsIsMatrixShaper(opened.get()) == 0)
    return space_of_tables(profile, opened);
  constexpr cmsTagSignature tags[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
  std::array<Curve, 3> curves;
  for (int c = 0; c < 3; ++c) curves[c] = read_curve(opened, is_grey ? cmsSigGrayTRCTag : tags[c]);
  const std::optional<Primaries> primaries = is_grey ? Primaries() : read_colorants(opened);
  if (!primaries || std::ranges::any_of(curves, &Curve::empty)) return std::nullopt;
  return ColorSpace{*primaries, transfer_of_curves(profile, curves)};
}

Inks::Inks(std::string_view profile, float top_level) : top_level_(top_level) {
  if (const Profile opened = open_profile(profile))
    transform_ = join_profiles(opened, TYPE_CMYK_FLT, owned(cmsCreate_sRGBProfile()), TYPE_RGB_FLT, INTENT_PERCEPTUAL);
}

void Inks::to_rgb(const std::array<float*, 4>& cmyk, const float* alpha, int count) const {
  for (float* ink : cmyk) {
    for (int x = 0; alpha != nullptr && x < count; ++x) ink[x] = ink[x] < alpha[x] ? ink[x] / alpha[x] : 1;
  }
  if (transform_) transform_rows(transform_.get(), cmyk, 100, count);  // Little CMS counts ink in percent.
  for (int c = 0; c < 3; ++c) {
    for (int x = 0; x < count; ++x) {
      const float light = transform_ ? std::clamp(cmyk[c][x], 0.0f, 1.0f) : (1 - cmyk[c][x]) * (1 - cmyk[3][x]);
      cmyk[c][x] = std::round(light * (alpha != nullptr ? alpha[x] : 1) * top_level_) / top_level_;
    }
  }
}

}  // namespace limn::io
