#pragma once
#include "color_maths.hlsl"
#include "core/Common.hlsl"

float3 Gamma22ToLinear(float3 c) { return PositivePow(c, (float3)2.2); }
float3 LinearToGamma22(float3 c) { return PositivePow(c, (float3)(1 / 2.2)); }
float3 FastTonemap(float3 c) { return c / (1 + Max3(c.r, c.g, c.b)); }
float3 FastTonemapInvert(float3 c) { return c / (1 - Max3(c.r, c.g, c.b)); }
