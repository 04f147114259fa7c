#!/usr/bin/env bash
# Usage: reference_test.sh COMMITTED GENERATED
set -euo pipefail
diff --unified -- "$1" "$2" && exit
echo "docs/reference.md is stale. Refresh it with: tools/build.sh --target reference" >&2
exit 1
