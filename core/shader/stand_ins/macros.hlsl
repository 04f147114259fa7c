// Macros that every pipeline has. There is one eye, one instance and no fog.
#pragma once

#define UNITY_BRANCH [branch]
#define UNITY_FLATTEN [flatten]
#define UNITY_UNROLL [unroll]
#define UNITY_UNROLLX(count) [unroll]
#define UNITY_LOOP [loop]
#define UNITY_FASTOPT

#define CBUFFER_START(name)
#define CBUFFER_END

#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(from)
#define UNITY_TRANSFER_INSTANCE_ID(from, to)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(to)
#define UNITY_TRANSFER_VERTEX_OUTPUT_STEREO(from, to)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(from)
#define UnityStereoTransformScreenSpaceTex(uv) (uv)
#define TransformStereoScreenSpaceTex(uv, w) (uv)
#define UnityStereoClamp(uv) (uv)
#define unity_StereoEyeIndex 0

#define TRANSFORM_TEX(uv, name) ((uv).xy * name##_ST.xy + name##_ST.zw)
