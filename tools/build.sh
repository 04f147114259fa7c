#!/usr/bin/env bash
# Builds into build/. Arguments go to cmake --build.
set -euo pipefail
cd "$(dirname "$0")/.."
[[ -f build/CMakeCache.txt ]] || cmake -B build -G Ninja
cmake --build build --parallel "$(nproc)" "$@"
