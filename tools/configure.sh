#!/usr/bin/env bash
# Prepares the build folder for the route that tools/libraries.sh chooses. Arguments go to cmake.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/libraries.sh

options=()
if [[ $route == conda ]]; then
  # The system's own libraries must stay out of sight, as they belong to another compiler.
  options=(-DCMAKE_CXX_COMPILER="$home/bin/$(uname -m)-conda-linux-gnu-g++" -DCMAKE_PREFIX_PATH="$home"
    -DCMAKE_IGNORE_PREFIX_PATH='/;/usr;/usr/local' -DCMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH=OFF
    -DCMAKE_MAKE_PROGRAM="$home/bin/ninja" -DCMAKE_INSTALL_RPATH="$home/lib")
  export LDFLAGS="-L$home/lib -Wl,-rpath-link,$home/lib"
fi
# What CMake found on another route is of no use. A folder that was made by hand counts as apt's.
[[ $(cat "$build/libraries" 2>/dev/null || echo "apt /usr") == "$route $home" ]] || options+=(--fresh)
cmake -B "$build" -G Ninja "${options[@]}" "$@"
echo "$route $home" >"$build/libraries"
