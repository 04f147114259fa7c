// Constants and small functions that the scriptable pipelines and the Post Processing Stack share.
#pragma once

#define PI 3.14159265358979
#define TWO_PI 6.28318530717959
#define FOUR_PI 12.5663706143592
#define HALF_PI 1.5707963267949
#define INV_PI 0.318309886183791
#define INV_TWO_PI 0.159154943091895
#define INV_FOUR_PI 0.0795774715459477
#define INV_HALF_PI 0.636619772367581
#define FLT_MIN 1.175494351e-38
#define FLT_MAX 3.402823466e+38
#define HALF_MAX 65504.0

#define LIMN_MATHS(T) \
  T Min3(T a, T b, T c) { return min(a, min(b, c)); } \
  T Max3(T a, T b, T c) { return max(a, max(b, c)); } \
  T PositivePow(T x, T power) { return pow(abs(x), power); }
LIMN_MATHS(float)
LIMN_MATHS(float2)
LIMN_MATHS(float3)
LIMN_MATHS(float4)

float3 SafeNormalize(float3 v) { return v * rsqrt(max(dot(v, v), FLT_MIN)); }
