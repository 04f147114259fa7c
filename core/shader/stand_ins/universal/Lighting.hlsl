#pragma once
#include "core/Color.hlsl"
#include "universal/Core.hlsl"

struct Light { float3 direction; float3 color; float distanceAttenuation; float shadowAttenuation; };

Light GetMainLight() {
  Light light = {_MainLightPosition.xyz, _MainLightColor.rgb, 1, 1};
  return light;
}
