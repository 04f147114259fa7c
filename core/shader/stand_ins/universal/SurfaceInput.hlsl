#pragma once
#include "core/Color.hlsl"
#include "universal/Core.hlsl"
