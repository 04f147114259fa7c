#!/usr/bin/env bash
# Installs what is missing, builds limn, and runs the tests. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/libraries.sh
tools/setup.sh build test
tools/build.sh
command -v oiiotool >/dev/null || echo "Skipped: the cases that need oiiotool, which is not installed."
# One more than the cores, as many tests wait for something.
ctest --test-dir "$build" --parallel "$(($(nproc) + 1))" --output-on-failure --no-tests=error "$@"
