#pragma once

#include "core/run/display.h"
#include "core/run/draw_frame.h"
#include "core/run/job.h"

namespace limn {

/// The steps' names. Throws a usage Error unless each can name a layer of its own.
std::vector<std::string> element_names(const Look::Steps& steps);

/// Throws a usage Error if the format cannot hold what --isolate or --elements asks for, and warns of a layer that is
/// lost.
void check_layers(const Job& job, const io::Format& format, Warnings& warnings);

/// For draw_frame on that picture. It adds a layer to `elements` for each step: laid over the plate in order they
/// give the picture's colour, and its alpha wherever no step lowers that. They are as a float file stores them.
StepWatcher element_keeper(const Picture& picture, const OutputColor& color, std::vector<kernels::Rgba>& elements);

}  // namespace limn
