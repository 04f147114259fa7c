#pragma once

SamplerState sampler_PointClamp, sampler_LinearClamp, sampler_TrilinearClamp;
SamplerState sampler_PointRepeat, sampler_LinearRepeat, sampler_TrilinearRepeat;
