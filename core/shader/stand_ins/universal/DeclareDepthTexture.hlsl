#pragma once
#include "universal/Core.hlsl"

Texture2D _CameraDepthTexture;
float4 _CameraDepthTexture_TexelSize;

float SampleSceneDepth(float2 uv, SamplerState state) { return _CameraDepthTexture.SampleLevel(state, uv, 0).r; }
float SampleSceneDepth(float2 uv) { return SampleSceneDepth(uv, limn_PointClamp); }
float LoadSceneDepth(uint2 pixel) { return LOAD_TEXTURE2D(_CameraDepthTexture, pixel).r; }
