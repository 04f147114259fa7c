#pragma once
#include "core/Color.hlsl"
#include "universal/Core.hlsl"
#include "core/GlobalSamplers.hlsl"

Texture2D _BlitTexture;
float4 _BlitTexture_TexelSize, _BlitScaleBias;
float2 _BlitTextureSize;
float _BlitMipLevel;

struct Attributes { uint vertexID : SV_VertexID; };
struct Varyings { float4 positionCS : SV_POSITION; float2 texcoord : TEXCOORD0; };

Varyings Vert(Attributes corner) {
  Varyings result = {GetFullScreenTriangleVertexPosition(corner.vertexID),
                     GetFullScreenTriangleTexCoord(corner.vertexID) * _BlitScaleBias.xy + _BlitScaleBias.zw};
  return result;
}

float4 FragBlit(Varyings at, SamplerState state) { return _BlitTexture.SampleLevel(state, at.texcoord, 0); }
float4 FragNearest(Varyings at) : SV_Target { return FragBlit(at, sampler_PointClamp); }
float4 FragBilinear(Varyings at) : SV_Target { return FragBlit(at, sampler_LinearClamp); }
