#pragma once
#include "UnityCG.cginc"

float4 _LightColor0;
