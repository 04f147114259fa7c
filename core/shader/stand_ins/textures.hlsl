// The texture macros of the scriptable pipelines.
#pragma once

#define TEXTURE2D(name) Texture2D name
#define TEXTURE2D_HALF(name) Texture2D name
#define TEXTURE2D_FLOAT(name) Texture2D name
#define TEXTURE2D_ARRAY(name) Texture2DArray name
#define TEXTURE3D(name) Texture3D name
#define TEXTURECUBE(name) TextureCube name
#define SAMPLER(name) SamplerState name

#define SAMPLE_TEXTURE2D(name, state, uv) name.SampleLevel(state, uv, 0)
#define SAMPLE_TEXTURE2D_LOD(name, state, uv, level) name.SampleLevel(state, uv, 0)
#define SAMPLE_TEXTURE2D_BIAS(name, state, uv, bias) name.SampleLevel(state, uv, 0)
#define SAMPLE_TEXTURE2D_GRAD(name, state, uv, dx, dy) name.SampleLevel(state, uv, 0)
#define SAMPLE_TEXTURE2D_ARRAY(name, state, uv, layer) name.SampleLevel(state, float3(uv, layer), 0)
#define SAMPLE_TEXTURE3D(name, state, uvw) name.SampleLevel(state, uvw, 0)
#define SAMPLE_TEXTURE3D_LOD(name, state, uvw, level) name.SampleLevel(state, uvw, 0)
#define SAMPLE_TEXTURECUBE(name, state, ray) name.SampleLevel(state, ray, 0)
#define SAMPLE_TEXTURECUBE_LOD(name, state, ray, level) name.SampleLevel(state, ray, 0)
#define SAMPLE_DEPTH_TEXTURE(name, state, uv) name.SampleLevel(state, uv, 0).r
#define SAMPLE_DEPTH_TEXTURE_LOD(name, state, uv, level) name.SampleLevel(state, uv, 0).r
#define LOAD_TEXTURE2D(name, pixel) name.Load(int3(int2((pixel).xy), 0))
#define LOAD_TEXTURE2D_LOD(name, pixel, level) LOAD_TEXTURE2D(name, pixel)
#define GATHER_TEXTURE2D(name, state, uv) name.Gather(state, uv)
#define GATHER_RED_TEXTURE2D(name, state, uv) name.GatherRed(state, uv)
#define GATHER_GREEN_TEXTURE2D(name, state, uv) name.GatherGreen(state, uv)
#define GATHER_BLUE_TEXTURE2D(name, state, uv) name.GatherBlue(state, uv)
#define GATHER_ALPHA_TEXTURE2D(name, state, uv) name.GatherAlpha(state, uv)
