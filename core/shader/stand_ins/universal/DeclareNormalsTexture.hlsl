#pragma once
#include "universal/Core.hlsl"

Texture2D _CameraNormalsTexture;
float4 _CameraNormalsTexture_TexelSize;

float3 SampleSceneNormals(float2 uv, SamplerState state) { return _CameraNormalsTexture.SampleLevel(state, uv, 0).xyz; }
float3 SampleSceneNormals(float2 uv) { return SampleSceneNormals(uv, limn_PointClamp); }
float3 LoadSceneNormals(uint2 pixel) { return LOAD_TEXTURE2D(_CameraNormalsTexture, pixel).xyz; }
