#!/usr/bin/env bash
# Installs what is missing, builds limn, and draws every effect and look into build/gallery.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/libraries.sh
tools/setup.sh build
tools/build.sh --target limn limn_generated  # All that `cmake --install` needs.
PATH="$(realpath "$build")/bin:$PATH" examples/gallery.sh "${1:-$build/gallery}"
