#pragma once
#include "core/Blit.hlsl"
