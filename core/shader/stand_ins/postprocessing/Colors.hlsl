#pragma once
#include "color_maths.hlsl"
#include "postprocessing/StdLib.hlsl"
