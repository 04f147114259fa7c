#pragma once
#include "core/Common.hlsl"
#include "core/GlobalSamplers.hlsl"
#include "core/Packing.hlsl"
#include "core/SpaceTransforms.hlsl"

float4 _TimeParameters, _ScaledScreenParams, _ScreenSize, _RTHandleScale;
// A render has no lights, so these are left for the user.
float4 _MainLightPosition, _MainLightColor;

#define DYNAMIC_SCALING_APPLY_SCALEBIAS(uv) (uv)
#define TEXTURE2D_X TEXTURE2D
#define TEXTURE2D_X_HALF TEXTURE2D
#define TEXTURE2D_X_FLOAT TEXTURE2D
#define TEXTURE2D_X_PARAM TEXTURE2D_PARAM
#define TEXTURE2D_X_ARGS TEXTURE2D_ARGS
#define SAMPLE_TEXTURE2D_X SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURE2D_X_LOD SAMPLE_TEXTURE2D_LOD
#define LOAD_TEXTURE2D_X LOAD_TEXTURE2D
#define LOAD_TEXTURE2D_X_LOD LOAD_TEXTURE2D_LOD
#define GATHER_TEXTURE2D_X GATHER_TEXTURE2D
#define GATHER_RED_TEXTURE2D_X GATHER_RED_TEXTURE2D
#define GATHER_GREEN_TEXTURE2D_X GATHER_GREEN_TEXTURE2D
#define GATHER_BLUE_TEXTURE2D_X GATHER_BLUE_TEXTURE2D

struct VertexPositionInputs { float3 positionWS; float3 positionVS; float4 positionCS; float4 positionNDC; };

float4 ComputeScreenPos(float4 position) { return limn_ScreenPos(position); }
VertexPositionInputs GetVertexPositionInputs(float3 position) {
  float4 projected = TransformObjectToHClip(position);
  VertexPositionInputs result = {position, TransformWorldToView(position), projected, limn_ScreenPos(projected)};
  return result;
}

float3 GetCameraPositionWS() { return _WorldSpaceCameraPos; }
float3 GetCurrentViewPosition() { return _WorldSpaceCameraPos; }
float3 GetViewForwardDir() { return -UNITY_MATRIX_V[2].xyz; }
bool IsPerspectiveProjection() { return unity_OrthoParams.w == 0; }
float3 GetWorldSpaceViewDir(float3 position) {
  return IsPerspectiveProjection() ? _WorldSpaceCameraPos - position : -GetViewForwardDir();
}
float3 GetWorldSpaceNormalizeViewDir(float3 position) { return normalize(GetWorldSpaceViewDir(position)); }
float4 GetScaledScreenParams() { return _ScaledScreenParams; }
float2 GetNormalizedScreenSpaceUV(float2 pixel) { return pixel / _ScaledScreenParams.xy; }
float2 GetNormalizedScreenSpaceUV(float4 pixel) { return GetNormalizedScreenSpaceUV(pixel.xy); }

// For an orthographic camera.
float LinearDepthToEyeDepth(float raw) {
#if UNITY_REVERSED_Z
  return lerp(_ProjectionParams.z, _ProjectionParams.y, raw);
#else
  return lerp(_ProjectionParams.y, _ProjectionParams.z, raw);
#endif
}
