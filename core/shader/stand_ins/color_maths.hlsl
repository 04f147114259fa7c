// Colour conversions that the scriptable pipelines and the Post Processing Stack share.
#pragma once

float SRGBToLinear(float c) { return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4); }
float LinearToSRGB(float c) { return c <= 0.0031308 ? c * 12.92 : 1.055 * pow(c, 1 / 2.4) - 0.055; }
#define LIMN_BY_CHANNEL(f) \
  float3 f(float3 c) { return float3(f(c.r), f(c.g), f(c.b)); } \
  float4 f(float4 c) { return float4(f(c.rgb), c.a); }
LIMN_BY_CHANNEL(SRGBToLinear)
LIMN_BY_CHANNEL(LinearToSRGB)
#define FastSRGBToLinear SRGBToLinear
#define FastLinearToSRGB LinearToSRGB

float Luminance(float3 c) { return dot(c, float3(0.2126729, 0.7151522, 0.072175)); }
float Luminance(float4 c) { return Luminance(c.rgb); }

float3 RgbToHsv(float3 c) {
  float top = max(c.r, max(c.g, c.b)), spread = top - min(c.r, min(c.g, c.b));
  float3 lead = (c.gbr - c.brg) / max(spread, 1e-10) + float3(0, 2, 4);
  return float3(frac((top == c.r ? lead.r : top == c.g ? lead.g : lead.b) / 6), spread / max(top, 1e-10), top);
}
float3 HsvToRgb(float3 c) {
  float3 sixths = frac(c.x + float3(5, 3, 1) / 6.0) * 6;
  return c.z * (1 - c.y * saturate(min(sixths, 4 - sixths)));
}
