#pragma once
#include "UnityShaderVariables.cginc"

#define UNITY_PI 3.14159265358979
#define UNITY_TWO_PI 6.28318530717959
#define UNITY_FOUR_PI 12.5663706143592
#define UNITY_HALF_PI 1.5707963267949
#define UNITY_INV_PI 0.318309886183791
#define UNITY_INV_TWO_PI 0.159154943091895
#define UNITY_INV_FOUR_PI 0.0795774715459477
#define UNITY_INV_HALF_PI 0.636619772367581

// Vertices.

struct appdata_img { float4 vertex : POSITION; float2 texcoord : TEXCOORD0; };
struct appdata_base { float4 vertex : POSITION; float3 normal : NORMAL; float4 texcoord : TEXCOORD0; };
struct appdata_tan {
  float4 vertex : POSITION;
  float4 tangent : TANGENT;
  float3 normal : NORMAL;
  float4 texcoord : TEXCOORD0;
};
struct appdata_full {
  float4 vertex : POSITION;
  float4 tangent : TANGENT;
  float3 normal : NORMAL;
  float4 texcoord : TEXCOORD0;
  float4 texcoord1 : TEXCOORD1;
  float4 texcoord2 : TEXCOORD2;
  float4 texcoord3 : TEXCOORD3;
  float4 color : COLOR;
};
struct v2f_img { float4 pos : SV_POSITION; float2 uv : TEXCOORD0; };

v2f_img vert_img(appdata_img corner) {
  v2f_img result = {UnityObjectToClipPos(corner.vertex), corner.texcoord};
  return result;
}

// Spaces. The mesh of a blit stands at the world's origin.

float4 UnityWorldToClipPos(float3 position) { return mul(UNITY_MATRIX_VP, float4(position, 1)); }
float4 UnityViewToClipPos(float3 position) { return mul(UNITY_MATRIX_P, float4(position, 1)); }
float3 UnityWorldToViewPos(float3 position) { return mul(UNITY_MATRIX_V, float4(position, 1)).xyz; }
float3 UnityObjectToViewPos(float3 position) { return UnityWorldToViewPos(position); }
float3 UnityObjectToWorldDir(float3 direction) { return normalize(direction); }
float3 UnityObjectToWorldNormal(float3 normal) { return normalize(normal); }
float3 UnityWorldSpaceViewDir(float3 position) { return _WorldSpaceCameraPos - position; }
float3 WorldSpaceViewDir(float4 position) { return _WorldSpaceCameraPos - position.xyz; }
float3 ObjSpaceViewDir(float4 position) { return WorldSpaceViewDir(position); }
float2 TransformViewToProjection(float2 v) { return mul((float2x2)UNITY_MATRIX_P, v); }
float3 TransformViewToProjection(float3 v) { return mul((float3x3)UNITY_MATRIX_P, v); }
float2 MultiplyUV(float4x4 transform, float2 uv) { return mul(transform, float4(uv, 0, 0)).xy; }

float4 ComputeScreenPos(float4 position) { return limn_ScreenPos(position); }
float4 ComputeNonStereoScreenPos(float4 position) { return limn_ScreenPos(position); }
float4 ComputeGrabScreenPos(float4 position) { return limn_ScreenPos(position); }
#define UnityStereoScreenSpaceUVAdjust(uv, scale_and_offset) (uv)

#define UNITY_FOG_COORDS(index)
#define UNITY_TRANSFER_FOG(to, position)
#define UNITY_APPLY_FOG(coordinate, color)
#define UNITY_APPLY_FOG_COLOR(coordinate, color, fog)

// Depth and normals.

float Linear01Depth(float raw) { return 1 / (raw * _ZBufferParams.x + _ZBufferParams.y); }
float LinearEyeDepth(float raw) { return 1 / (raw * _ZBufferParams.z + _ZBufferParams.w); }
#define DECODE_EYEDEPTH(raw) LinearEyeDepth(raw)
#define COMPUTE_EYEDEPTH(to) to = -UnityObjectToViewPos(v.vertex.xyz).z

// A number below 1, as digits in base 255.
float2 EncodeFloatRG(float value) {
  float2 rest = frac(value * float2(1, 255));
  return rest - float2(rest.y / 255, 0);
}
float4 EncodeFloatRGBA(float value) {
  float4 rest = frac(value * float4(1, 255, 255 * 255, 255 * 255 * 255));
  return rest - float4(rest.yzw / 255, 0);
}
float DecodeFloatRG(float2 digits) { return digits.x + digits.y / 255; }
float DecodeFloatRGBA(float4 digits) { return digits.x + (digits.y + DecodeFloatRG(digits.zw) / 255) / 255; }

// A stereographic projection, scaled so that normals that face a little away still fit.
float2 EncodeViewNormalStereo(float3 normal) { return normal.xy / (normal.z + 1) / 1.7777 / 2 + 0.5; }
float3 DecodeViewNormalStereo(float4 packed) {
  float2 plane = (packed.xy * 2 - 1) * 1.7777;
  float radius2 = dot(plane, plane);
  return float3(2 * plane, 1 - radius2) / (1 + radius2);
}
float4 EncodeDepthNormal(float depth, float3 normal) {
  return float4(EncodeViewNormalStereo(normal), EncodeFloatRG(depth));
}
void DecodeDepthNormal(float4 packed, out float depth, out float3 normal) {
  depth = DecodeFloatRG(packed.zw);
  normal = DecodeViewNormalStereo(packed);
}

// A normal map is bound as its file holds it.
float3 UnpackNormal(float4 packed) { return packed.xyz * 2 - 1; }

// Colour. The picture decides whether it is linear, so these follow a uniform.

bool IsGammaSpace() { return limn_IsGamma != 0; }
#define unity_ColorSpaceGrey (IsGammaSpace() ? float4(0.5, 0.5, 0.5, 0.5) : float4(0.214041, 0.214041, 0.214041, 0.5))
#define unity_ColorSpaceDouble (IsGammaSpace() ? float4(2, 2, 2, 2) : float4(4.594794, 4.594794, 4.594794, 2))
#define unity_ColorSpaceLuminance (IsGammaSpace() ? float4(0.22, 0.707, 0.071, 0) : float4(0.0396819, 0.458022, 0.00609654, 1))

float Luminance(float3 color) { return dot(color, unity_ColorSpaceLuminance.rgb); }
float LinearRgbToLuminance(float3 color) { return dot(color, float3(0.2126729, 0.7151522, 0.072175)); }

float GammaToLinearSpaceExact(float c) { return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4); }
float LinearToGammaSpaceExact(float c) { return c <= 0.0031308 ? max(c, 0) * 12.92 : 1.055 * pow(c, 1 / 2.4) - 0.055; }
float3 GammaToLinearSpace(float3 c) {
  return float3(GammaToLinearSpaceExact(c.r), GammaToLinearSpaceExact(c.g), GammaToLinearSpaceExact(c.b));
}
float3 LinearToGammaSpace(float3 c) {
  return float3(LinearToGammaSpaceExact(c.r), LinearToGammaSpaceExact(c.g), LinearToGammaSpaceExact(c.b));
}

// Textures hold floats, so there is nothing to decode.
float3 DecodeHDR(float4 color, float4 instructions) { return color.rgb; }
