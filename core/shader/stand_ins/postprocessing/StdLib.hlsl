// The Post Processing Stack draws one triangle, whose corners are given in clip space.
#pragma once
#include "macros.hlsl"
#include "maths.hlsl"
#include "textures.hlsl"
#include "variables.hlsl"

#define EPSILON 1e-4
#define FLT_EPSILON 1.192092896e-7
#define TEXTURE2D_SAMPLER2D(name, state) Texture2D name; SamplerState state
#define TEXTURE3D_SAMPLER3D(name, state) Texture3D name; SamplerState state
#define TEXTURE2D_ARGS(name, state) Texture2D name, SamplerState state
#define TEXTURE2D_PARAM(name, state) name, state

struct AttributesDefault { float3 vertex : POSITION; };
struct VaryingsDefault { float4 vertex : SV_POSITION; float2 texcoord : TEXCOORD0; float2 texcoordStereo : TEXCOORD1; };

float2 TransformTriangleVertexToUV(float2 position) { return position / 2 + 0.5; }

VaryingsDefault VertDefault(AttributesDefault corner) {
  float4 position = float4(corner.vertex.xy, 0, 1);
  VaryingsDefault result = {position, limn_ScreenPos(position).xy, limn_ScreenPos(position).xy};
  return result;
}

float LinearEyeDepth(float raw) { return 1 / (raw * _ZBufferParams.z + _ZBufferParams.w); }
float Linear01Depth(float raw) {
  float scaled = raw * _ZBufferParams.x;
  return (unity_OrthoParams.w != 0 ? 1 - scaled : 1) / (_ZBufferParams.y + (unity_OrthoParams.w != 0 ? 0 : scaled));
}

float3 DecodeViewNormalStereo(float4 packed) {
  float2 plane = (packed.xy * 2 - 1) * 1.7777;
  float radius2 = dot(plane, plane);
  return float3(2 * plane, 1 - radius2) / (1 + radius2);
}

float3 SafeHDR(float3 color) { return min(color, HALF_MAX); }
float4 SafeHDR(float4 color) { return min(color, HALF_MAX); }
