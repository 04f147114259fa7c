#!/usr/bin/env bash
# Redraws the manual's pictures: those of tools/example.sh, as JPEG to keep the repository small, and the README's two
# as they are.
set -euo pipefail
cd "$(dirname "$0")/.."
tools/example.sh
cp build/gallery/{before,toon}.png docs/images
PATH="$PWD/build/bin:$PATH" examples/gallery.sh docs/images jpg
rm docs/images/{before,toon}.jpg
