#pragma once

#include "tools/generate/manual.h"

/// Each returns the whole text of one file.
namespace limn::generate {

std::string man_page(const Manual& manual);
std::string markdown(const Manual& manual);
std::string bash_completion(const Manual& manual);
std::string zsh_completion(const Manual& manual);

}  // namespace limn::generate
