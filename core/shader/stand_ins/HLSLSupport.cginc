#pragma once
#include "macros.hlsl"

#define fixed float
#define fixed2 float2
#define fixed3 float3
#define fixed4 float4
#define fixed2x2 float2x2
#define fixed3x3 float3x3
#define fixed4x4 float4x4
#define Texture2D_half Texture2D
#define Texture2D_float Texture2D

#define UNITY_VPOS_TYPE float4
#define UNITY_POSITION(name) float4 name : SV_Position
#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
#define UNITY_PROJ_COORD(uv) (uv)

#define SAMPLE_RAW_DEPTH_TEXTURE(name, uv) tex2D(name, uv)
#define SAMPLE_RAW_DEPTH_TEXTURE_PROJ(name, uv) tex2Dproj(name, uv)
#define SAMPLE_RAW_DEPTH_TEXTURE_LOD(name, uv) tex2Dlod(name, uv)
#define SAMPLE_DEPTH_TEXTURE(name, uv) (tex2D(name, uv).r)
#define SAMPLE_DEPTH_TEXTURE_PROJ(name, uv) (tex2Dproj(name, uv).r)
#define SAMPLE_DEPTH_TEXTURE_LOD(name, uv) (tex2Dlod(name, uv).r)
#define UNITY_SAMPLE_1CHANNEL(name, uv) (tex2D(name, uv).a)
#define UNITY_SAMPLE_DEPTH(value) (value).r
#define UNITY_DECLARE_DEPTH_TEXTURE(name) sampler2D name
#define UNITY_DECLARE_SCREENSPACE_TEXTURE(name) sampler2D name;
#define UNITY_SAMPLE_SCREENSPACE_TEXTURE(name, uv) tex2D(name, uv)

#define UNITY_DECLARE_TEX2D(name) Texture2D name; SamplerState sampler##name
#define UNITY_DECLARE_TEX2D_HALF(name) Texture2D name; SamplerState sampler##name
#define UNITY_DECLARE_TEX2D_FLOAT(name) Texture2D name; SamplerState sampler##name
#define UNITY_DECLARE_TEX2D_NOSAMPLER(name) Texture2D name
#define UNITY_DECLARE_TEX2DARRAY(name) Texture2DArray name; SamplerState sampler##name
#define UNITY_DECLARE_TEX3D(name) Texture3D name; SamplerState sampler##name
#define UNITY_DECLARE_TEXCUBE(name) TextureCube name; SamplerState sampler##name
#define UNITY_SAMPLE_TEX2D(name, uv) name.SampleLevel(sampler##name, uv, 0)
#define UNITY_SAMPLE_TEX2D_LOD(name, uv, level) name.SampleLevel(sampler##name, uv, 0)
#define UNITY_SAMPLE_TEX2D_SAMPLER(name, other, uv) name.SampleLevel(sampler##other, uv, 0)
#define UNITY_SAMPLE_TEX2DARRAY(name, uv) name.SampleLevel(sampler##name, uv, 0)
#define UNITY_SAMPLE_TEX3D(name, uvw) name.SampleLevel(sampler##name, uvw, 0)
#define UNITY_SAMPLE_TEXCUBE(name, ray) name.SampleLevel(sampler##name, ray, 0)
#define UNITY_SAMPLE_TEXCUBE_LOD(name, ray, level) name.SampleLevel(sampler##name, ray, 0)
