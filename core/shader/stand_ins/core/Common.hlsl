#pragma once
#include "macros.hlsl"
#include "maths.hlsl"
#include "textures.hlsl"
#include "core/Random.hlsl"

#define real float
#define real2 float2
#define real3 float3
#define real4 float4
#define real2x2 float2x2
#define real3x3 float3x3
#define real4x4 float4x4
#define FLT_EPS 5.960464478e-8
#define HALF_MIN 6.103515625e-5
#define HALF_EPS 4.8828125e-4
#define REAL_MIN FLT_MIN
#define REAL_MAX FLT_MAX
#define REAL_EPS FLT_EPS

#define ZERO_INITIALIZE(type, name) name = (type)0;
#define VERTEXID_SEMANTIC SV_VertexID
#define TEXTURE2D_PARAM(name, state) Texture2D name, SamplerState state
#define TEXTURE2D_ARGS(name, state) name, state
#define TEXTURE3D_PARAM(name, state) Texture3D name, SamplerState state
#define TEXTURE3D_ARGS(name, state) name, state

float Sq(float x) { return x * x; }
float2 Sq(float2 x) { return x * x; }
float3 Sq(float3 x) { return x * x; }
float4 Sq(float4 x) { return x * x; }
float Length2(float3 v) { return dot(v, v); }
float Pow4(float x) { return Sq(Sq(x)); }
float DegToRad(float angle) { return radians(angle); }
float RadToDeg(float angle) { return degrees(angle); }
float Smoothstep01(float x) { return x * x * (3 - 2 * x); }

float Linear01Depth(float raw, float4 params) { return 1 / (raw * params.x + params.y); }
float LinearEyeDepth(float raw, float4 params) { return 1 / (raw * params.z + params.w); }
float LinearEyeDepth(float3 position, float4x4 to_view) { return abs(mul(to_view, float4(position, 1)).z); }

// Direct3D's clip space has y down.
#if UNITY_UV_STARTS_AT_TOP
#define LIMN_CLIP_AXES float2(1, -1)
#else
#define LIMN_CLIP_AXES float2(1, 1)
#endif

float4 ComputeClipSpacePosition(float2 uv, float raw) { return float4((uv * 2 - 1) * LIMN_CLIP_AXES, raw, 1); }
float3 ComputeWorldSpacePosition(float2 uv, float raw, float4x4 clip_to_world) {
  float4 position = mul(clip_to_world, ComputeClipSpacePosition(uv, raw));
  return position.xyz / position.w;
}
// With z forward.
float3 ComputeViewSpacePosition(float2 uv, float raw, float4x4 clip_to_view) {
  return ComputeWorldSpacePosition(uv, raw, clip_to_view) * float3(1, 1, -1);
}
float3 ComputeNormalizedDeviceCoordinatesWithZ(float3 position, float4x4 to_clip) {
  float4 projected = mul(to_clip, float4(position, 1));
  return float3(projected.xy / projected.w * LIMN_CLIP_AXES / 2 + 0.5, projected.z / projected.w);
}
float2 ComputeNormalizedDeviceCoordinates(float3 position, float4x4 to_clip) {
  return ComputeNormalizedDeviceCoordinatesWithZ(position, to_clip).xy;
}

float4 GetFullScreenTriangleVertexPosition(uint id, float z = UNITY_NEAR_CLIP_VALUE) {
  return float4(id == 1 ? 3.0 : -1.0, id == 2 ? 3.0 : -1.0, z, 1);
}
float2 GetFullScreenTriangleTexCoord(uint id) {
  return GetFullScreenTriangleVertexPosition(id).xy * LIMN_CLIP_AXES / 2 + 0.5;
}
