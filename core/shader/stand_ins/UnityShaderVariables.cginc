#pragma once
#include "HLSLSupport.cginc"
#include "variables.hlsl"

// A render has no lights, so these are left for the user.
float4 _WorldSpaceLightPos0, unity_AmbientSky;
#define UNITY_LIGHTMODEL_AMBIENT unity_AmbientSky

// Names from before Unity 5.4, which it rewrites on import.
#define _Object2World unity_ObjectToWorld
#define _World2Object unity_WorldToObject
#define UNITY_MATRIX_TEXTURE0 unity_ObjectToWorld
#define UNITY_MATRIX_TEXTURE1 unity_ObjectToWorld
#define UNITY_MATRIX_TEXTURE2 unity_ObjectToWorld
#define UNITY_MATRIX_TEXTURE3 unity_ObjectToWorld

float4 UnityObjectToClipPos(float3 position) { return mul(limn_MeshToClip, float4(position, 1)); }
float4 UnityObjectToClipPos(float4 position) { return UnityObjectToClipPos(position.xyz); }
