#!/usr/bin/env bash
# Runs `cmake --install` with the CMake that made the build, which on the conda route is not on PATH.
# Usage: tools/install.sh [--prefix FOLDER]
set -euo pipefail
build=$(dirname "$0")/../${LIMN_BUILD:-build}
"$(sed -n 's/^CMAKE_COMMAND:INTERNAL=//p' "$build/CMakeCache.txt")" --install "$build" "$@"
