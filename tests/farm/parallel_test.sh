#!/usr/bin/env bash
# The GNU parallel command of docs/farms.md gives the bytes of a local run.
set -euo pipefail
# shellcheck source=tests/farm/shot.sh
source "$(dirname "$0")/shot.sh"
prepare_shot "$@"

# Four shares, so that with the three shipped frames one is empty.
PARALLEL_HOME=$scratch parallel --quote limn "${job[@]}" -o "$awkward out/stage.####.exr" --json \
  --threads 1 --chunk '{}/4' ::: 1 2 3 4 | expect_each_frame_once
expect_local_bytes "$awkward out"
