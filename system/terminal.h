#pragma once

namespace limn::system {

bool output_is_terminal();
bool errors_go_to_terminal();

}  // namespace limn::system
