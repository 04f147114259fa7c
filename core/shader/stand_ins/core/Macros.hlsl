#pragma once
#include "core/Common.hlsl"
