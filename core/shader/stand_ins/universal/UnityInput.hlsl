#pragma once
#include "universal/Core.hlsl"
