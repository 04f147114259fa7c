// The uniforms that limn sets in every pipeline; core/shader/built_ins.cpp has their values.
#pragma once

float4 _Time, _SinTime, _CosTime, unity_DeltaTime;
float4 _ScreenParams, _ProjectionParams, _ZBufferParams, unity_OrthoParams;
float3 _WorldSpaceCameraPos;
float4x4 unity_CameraProjection, unity_CameraInvProjection, unity_WorldToCamera, unity_CameraToWorld;
float4x4 unity_MatrixV, unity_MatrixInvV, unity_MatrixP, unity_MatrixInvP, unity_MatrixVP, unity_MatrixInvVP;
float4x4 unity_ObjectToWorld, unity_WorldToObject;
float4x4 limn_MeshToClip;
float limn_IsGamma;
// A render has no fog settings, so these are left for the user.
float4 unity_FogColor, unity_FogParams;

#define UNITY_MATRIX_M unity_ObjectToWorld
#define UNITY_MATRIX_I_M unity_WorldToObject
#define UNITY_MATRIX_V unity_MatrixV
#define UNITY_MATRIX_I_V unity_MatrixInvV
#define UNITY_MATRIX_P unity_MatrixP
#define UNITY_MATRIX_I_P unity_MatrixInvP
#define UNITY_MATRIX_VP unity_MatrixVP
#define UNITY_MATRIX_I_VP unity_MatrixInvVP
#define UNITY_MATRIX_MV unity_MatrixV
#define UNITY_MATRIX_T_MV transpose(unity_MatrixV)
#define UNITY_MATRIX_IT_MV transpose(unity_MatrixInvV)
#define UNITY_MATRIX_MVP limn_MeshToClip

// From clip space to where xy / w runs from 0 to 1 over the screen.
float4 limn_ScreenPos(float4 clip) {
  return float4((float2(clip.x, clip.y * _ProjectionParams.x) + clip.w) / 2, clip.zw);
}
