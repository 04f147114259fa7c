#!/usr/bin/env bash
# Builds into build/. Arguments go to cmake --build.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/libraries.sh
[[ -f $build/build.ninja && $(cat "$build/libraries" 2>/dev/null) == "$route $home" ]] || tools/configure.sh
cmake --build "$build" --parallel "$(nproc)" "$@"
