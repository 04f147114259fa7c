#!/usr/bin/env bash
# Builds the conda package into build-package/, which is then a conda channel. Arguments go to rattler-build.
set -euo pipefail
cd "$(dirname "$0")/.."
export LIMN_LIBRARIES=conda
source tools/libraries.sh
tools/setup.sh package
"$(conda_folder package)/bin/rattler-build" build --recipe packaging/conda --channel conda-forge \
  --output-dir build-package --no-build-id --no-include-recipe --log-style plain "$@"
