#pragma once
#include "core/Common.hlsl"

// A normal map is bound as its file holds it.
float3 UnpackNormal(float4 packed) { return packed.xyz * 2 - 1; }
float3 UnpackNormalScale(float4 packed, float scale) { return UnpackNormal(packed) * float3(scale, scale, 1); }

// An octahedron, whose lower half is folded out to the corners of the square from -1 to 1.
float2 limn_Fold(float2 p) { return (1 - abs(p.yx)) * (step(0, p) * 2 - 1); }
float2 PackNormalOctQuadEncode(float3 normal) {
  float2 p = normal.xy / dot(abs(normal), (float3)1);
  return normal.z < 0 ? limn_Fold(p) : p;
}
float3 UnpackNormalOctQuadEncode(float2 p) {
  float z = 1 - abs(p.x) - abs(p.y);
  return normalize(float3(z < 0 ? limn_Fold(p) : p, z));
}

// An octahedron whose halves lie side by side, each turned by 45 degrees to fill its rectangle.
float3 UnpackNormalOctRectEncode(float2 p) {
  float2 turned = float2(abs(p.x) * 2 - 1 + p.y, p.y - abs(p.x) * 2 + 1) / 2;
  return normalize(float3(turned, (1 - abs(turned.x) - abs(turned.y)) * (p.x < 0 ? -1.0 : 1.0)));
}
