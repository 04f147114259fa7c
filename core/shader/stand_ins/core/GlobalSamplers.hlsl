// The stand-ins' own samplers. Those with Unity's names, such as sampler_LinearClamp, are declared when they are used.
#pragma once

SamplerState limn_PointClamp, limn_LinearClamp;
