// The mesh of a blit stands at the world's origin.
#pragma once
#include "variables.hlsl"

float4x4 GetObjectToWorldMatrix() { return UNITY_MATRIX_M; }
float4x4 GetWorldToObjectMatrix() { return UNITY_MATRIX_I_M; }
float4x4 GetWorldToViewMatrix() { return UNITY_MATRIX_V; }
float4x4 GetViewToWorldMatrix() { return UNITY_MATRIX_I_V; }
float4x4 GetWorldToHClipMatrix() { return UNITY_MATRIX_VP; }
float4x4 GetViewToHClipMatrix() { return UNITY_MATRIX_P; }

float3 TransformObjectToWorld(float3 position) { return position; }
float3 TransformWorldToObject(float3 position) { return position; }
float3 TransformObjectToWorldNormal(float3 normal) { return normalize(normal); }
float3 TransformWorldToView(float3 position) { return mul(UNITY_MATRIX_V, float4(position, 1)).xyz; }
float3 TransformViewToWorld(float3 position) { return mul(UNITY_MATRIX_I_V, float4(position, 1)).xyz; }
float3 TransformWorldToViewDir(float3 direction, bool unit = false) {
  float3 turned = mul((float3x3)UNITY_MATRIX_V, direction);
  return unit ? normalize(turned) : turned;
}
float3 TransformViewToWorldDir(float3 direction, bool unit = false) {
  float3 turned = mul((float3x3)UNITY_MATRIX_I_V, direction);
  return unit ? normalize(turned) : turned;
}
#define TransformWorldToViewNormal TransformWorldToViewDir
#define TransformViewToWorldNormal TransformViewToWorldDir
float4 TransformObjectToHClip(float3 position) { return mul(limn_MeshToClip, float4(position, 1)); }
float4 TransformWorldToHClip(float3 position) { return mul(UNITY_MATRIX_VP, float4(position, 1)); }
float4 TransformWViewToHClip(float3 position) { return mul(UNITY_MATRIX_P, float4(position, 1)); }
