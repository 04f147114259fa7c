#!/usr/bin/env bash
# Installs what is missing, builds limn, and runs the tests. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."
tools/setup.sh build test
tools/build.sh
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
