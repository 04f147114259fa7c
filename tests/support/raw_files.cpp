#include "tests/support/raw_files.h"

#include <lcms2.h>
#include <zlib.h>

#include <utility>

namespace limn::test {
namespace {

std::string deflated(const std::string& plain) {
  uLongf size = compressBound(plain.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(plain.data()), plain.size());
  return packed.substr(0, size);
}

std::string png_chunk(const std::string& name, const std::string& bytes) {
  const std::string named = name + bytes;
  return packed_bits({bytes.size()}, 32) + named +
         packed_bits({crc32(0, reinterpret_cast<const Bytef*>(named.data()), named.size())}, 32);
}

/// Closes the profile.
std::string saved(cmsHPROFILE profile) {
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile, nullptr, &size);
  std::string bytes(size, '\0');
  cmsSaveProfileToMem(profile, bytes.data(), &size);
  cmsCloseProfile(profile);
  return bytes;
}

}  // namespace

std::string packed_bits(const std::vector<std::uint64_t>& numbers, int bits) {
  std::string bytes((numbers.size() * bits + 7) / 8, '\0');
  for (std::size_t i = 0; i < numbers.size() * bits; ++i)
    bytes[i / 8] |= static_cast<char>((numbers[i / bits] >> (bits - 1 - i % bits) & 1) << (7 - i % 8));
  return bytes;
}

std::string tiff_file(const std::vector<TiffPage>& pages) {
  constexpr std::uint64_t short_type = 3, long_type = 4, bytes_type = 7, strip_offset = 273, strip_size = 279;
  std::string file("MM\0*\0\0\0\x08", 8);
  for (const TiffPage& page : pages) {
    struct Field {
      std::uint64_t type, count;
      std::string value;
    };
    std::map<std::uint64_t, Field> fields;
    for (const auto& [tag, numbers] : page.tags) fields[tag] = {short_type, numbers.size(), packed_bits(numbers, 16)};
    for (const auto& [tag, bytes] : page.blocks) fields[tag] = {bytes_type, bytes.size(), bytes};
    fields[strip_offset] = fields[strip_size] = {long_type, 1, packed_bits({page.pixels.size()}, 32)};
    const std::uint64_t values_start = file.size() + 2 + 12 * fields.size() + 4;
    std::string values;
    for (auto& [tag, field] : fields) {
      if (field.value.size() <= 4) continue;
      const std::string place = packed_bits({values_start + values.size()}, 32);
      values += std::exchange(field.value, place);
    }
    fields[strip_offset].value = packed_bits({values_start + values.size()}, 32);
    file += packed_bits({fields.size()}, 16);
    for (auto& [tag, field] : fields) {
      field.value.resize(4);
      file += packed_bits({tag, field.type}, 16) + packed_bits({field.count}, 32) + field.value;
    }
    const std::uint64_t next = &page == &pages.back() ? 0 : values_start + values.size() + page.pixels.size();
    file += packed_bits({next}, 32) + values + page.pixels;
  }
  return file;
}

std::string png_file(int width, int bits, int color_type, const std::string& row, const PngChunks& chunks) {
  std::string file = "\x89PNG\r\n\x1a\n";
  file += png_chunk("IHDR", packed_bits({static_cast<std::uint64_t>(width), 1}, 32) +
                                std::string{static_cast<char>(bits), static_cast<char>(color_type), 0, 0, 0});
  for (const auto& [name, bytes] : chunks) file += png_chunk(name, bytes);
  return file + png_chunk("IDAT", deflated('\0' + row)) + png_chunk("IEND", "");
}

std::string png_profile(const std::string& profile) { return std::string("test\0\0", 6) + deflated(profile); }

std::string rgb_profile(const Chromaticities& xy, const std::vector<double>& curve) {
  const cmsCIExyY white{xy[6], xy[7], 1};
  const cmsCIExyYTRIPLE lights{{xy[0], xy[1], 1}, {xy[2], xy[3], 1}, {xy[4], xy[5], 1}};
  cmsToneCurve* tone = cmsBuildParametricToneCurve(nullptr, curve.size() == 1 ? 1 : 4, curve.data());
  cmsToneCurve* const tones[] = {tone, tone, tone};
  cmsHPROFILE profile = cmsCreateRGBProfile(&white, &lights, tones);
  cmsFreeToneCurve(tone);
  return saved(profile);
}

std::string grey_profile(double gamma) {
  cmsToneCurve* tone = cmsBuildGamma(nullptr, gamma);
  cmsHPROFILE profile = cmsCreateGrayProfile(cmsD50_xyY(), tone);
  cmsFreeToneCurve(tone);
  return saved(profile);
}

std::string table_profile(bool for_inks) {
  struct Sampling {
    cmsHTRANSFORM to_lab;
    bool for_inks;
  };
  cmsHPROFILE srgb = cmsCreate_sRGBProfile(), lab = cmsCreateLab4Profile(nullptr);
  Sampling sampling{cmsCreateTransform(srgb, TYPE_BGR_16, lab, TYPE_Lab_16, INTENT_RELATIVE_COLORIMETRIC, 0), for_inks};
  const auto sample = [](const cmsUInt16Number* in, cmsUInt16Number* out, void* cargo) {
    const Sampling& how = *static_cast<Sampling*>(cargo);
    const cmsUInt16Number paper = how.for_inks && in[0] + in[1] + in[2] + in[3] > 0 ? 0 : 65535;
    const cmsUInt16Number printed[] = {paper, paper, 65535};
    cmsDoTransform(how.to_lab, how.for_inks ? printed : in, out, 1);
    return 1;
  };
  const int inputs = for_inks ? 4 : 3;
  cmsStage* table = cmsStageAllocCLut16bit(nullptr, for_inks ? 2 : 18, inputs, 3, nullptr);
  cmsStageSampleCLut16bit(table, sample, &sampling, 0);
  cmsPipeline* steps = cmsPipelineAlloc(nullptr, inputs, 3);
  for (cmsStage* step :
       {cmsStageAllocToneCurves(nullptr, inputs, nullptr), table, cmsStageAllocToneCurves(nullptr, 3, nullptr)})
    cmsPipelineInsertStage(steps, cmsAT_END, step);
  cmsHPROFILE profile = cmsCreateProfilePlaceholder(nullptr);
  cmsSetProfileVersion(profile, 4.3);
  cmsSetDeviceClass(profile, cmsSigInputClass);
  cmsSetColorSpace(profile, for_inks ? cmsSigCmykData : cmsSigRgbData);
  cmsSetPCS(profile, cmsSigLabData);
  cmsWriteTag(profile, cmsSigAToB0Tag, steps);
  cmsPipelineFree(steps);
  cmsDeleteTransform(sampling.to_lab);
  cmsCloseProfile(srgb);
  cmsCloseProfile(lab);
  return saved(profile);
}

}  // namespace limn::test
