// Stands before every program: what Unity's compilers accept and glslang does not.
//
// The files in this folder stand in for Unity's includes. They are limn's own code under Unity's names, and hold
// what full-screen effects use. A stand-in names another by its path in this folder.
#define UNITY_VERSION 202230
#define SHADER_TARGET 50
#define SHADER_API_DESKTOP 1
#define UNITY_COMPILER_HLSL 1
#ifdef SHADER_API_D3D11
#define UNITY_UV_STARTS_AT_TOP 1
#define UNITY_REVERSED_Z 1
#define UNITY_NEAR_CLIP_VALUE 1.0
#define UNITY_RAW_FAR_CLIP_VALUE 0.0
#else
#define SHADER_API_GLCORE 1
#define UNITY_NEAR_CLIP_VALUE (-1.0)
#define UNITY_RAW_FAR_CLIP_VALUE 1.0
#endif

// A word that glslang reserves, and shaders use as a name.
#define sample limn_sample

// glslang's takes only a whole exponent.
#define ldexp(x, exponent) ((x) * exp2(exponent))

// DirectX 9's semantics.
#define POSITION SV_Position
#define POSITION0 SV_Position
#define VPOS SV_Position

// DirectX 9's samplers. The module names a sampler's parts after the whole.
struct limn_sampler2D { Texture2D image; SamplerState state; };
struct limn_sampler3D { Texture3D image; SamplerState state; };
struct limn_samplerCUBE { TextureCube image; SamplerState state; };
#define sampler limn_sampler2D
#define sampler2D limn_sampler2D
#define sampler2D_half limn_sampler2D
#define sampler2D_float limn_sampler2D
#define sampler3D limn_sampler3D
#define sampler3D_half limn_sampler3D
#define sampler3D_float limn_sampler3D
#define samplerCUBE limn_samplerCUBE
#define samplerCUBE_half limn_samplerCUBE
#define samplerCUBE_float limn_samplerCUBE

// No texture has mipmaps, so every way of choosing a level gives level 0.
float4 limn_tex2D(sampler2D s, float2 uv) { return s.image.SampleLevel(s.state, uv, 0); }
float4 limn_tex2D(sampler2D s, float2 uv, float2 dx, float2 dy) { return limn_tex2D(s, uv); }
float4 limn_tex2Dlod(sampler2D s, float4 uv) { return limn_tex2D(s, uv.xy); }
float4 limn_tex2Dproj(sampler2D s, float4 uv) { return limn_tex2D(s, uv.xy / uv.w); }
float4 limn_tex2Dproj(sampler2D s, float3 uv) { return limn_tex2D(s, uv.xy / uv.z); }
float4 limn_tex3D(sampler3D s, float3 uvw) { return s.image.SampleLevel(s.state, uvw, 0); }
float4 limn_texCUBE(samplerCUBE s, float3 ray) { return s.image.SampleLevel(s.state, ray, 0); }
#define tex2D limn_tex2D
#define tex2Dgrad limn_tex2D
#define tex2Dlod limn_tex2Dlod
#define tex2Dbias limn_tex2Dlod
#define tex2Dproj limn_tex2Dproj
#define tex3D limn_tex3D
#define tex3Dlod limn_tex3D
#define texCUBE limn_texCUBE
#define texCUBElod limn_texCUBE
#define texCUBEbias limn_texCUBE
