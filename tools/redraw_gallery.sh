#!/usr/bin/env bash
# Redraws the manual's pictures. They are those of tools/example.sh, as JPEG to keep the repository small.
set -euo pipefail
cd "$(dirname "$0")/.."
tools/build.sh --target limn
PATH="$PWD/build/bin:$PATH" examples/gallery.sh docs/images jpg
