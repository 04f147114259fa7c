#pragma once
#include "core/Color.hlsl"
#include "universal/Core.hlsl"

Texture2D _BlitTexture;
float4 _BlitTexture_TexelSize, _BlitScaleBias;
float2 _BlitTextureSize;
float _BlitMipLevel;

struct Attributes { uint vertexID : SV_VertexID; };
// Before URP 14, texcoord was called uv.
struct Varyings { float4 positionCS : SV_POSITION; float2 texcoord : TEXCOORD0; float2 uv : TEXCOORD1; };

Varyings Vert(Attributes corner) {
  float2 uv = GetFullScreenTriangleTexCoord(corner.vertexID) * _BlitScaleBias.xy + _BlitScaleBias.zw;
  Varyings result = {GetFullScreenTriangleVertexPosition(corner.vertexID), uv, uv};
  return result;
}
Varyings FullscreenVert(Attributes corner) { return Vert(corner); }

float4 FragBlit(Varyings at, SamplerState state) { return _BlitTexture.SampleLevel(state, at.texcoord, 0); }
float4 FragNearest(Varyings at) : SV_Target { return FragBlit(at, limn_PointClamp); }
float4 FragBilinear(Varyings at) : SV_Target { return FragBlit(at, limn_LinearClamp); }
