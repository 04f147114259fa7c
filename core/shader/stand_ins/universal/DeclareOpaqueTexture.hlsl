#pragma once
#include "universal/Core.hlsl"

Texture2D _CameraOpaqueTexture;
float4 _CameraOpaqueTexture_TexelSize;

float3 SampleSceneColor(float2 uv) { return _CameraOpaqueTexture.SampleLevel(limn_LinearClamp, uv, 0).rgb; }
float3 LoadSceneColor(uint2 pixel) { return LOAD_TEXTURE2D(_CameraOpaqueTexture, pixel).rgb; }
