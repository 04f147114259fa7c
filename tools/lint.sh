#!/usr/bin/env bash
# Checks the format of all code and lints it, tests too. Needs build/ to be configured.
set -euo pipefail
cd "$(dirname "$0")/.."
tools/setup.sh lint

git ls-files -z '*.h' '*.cpp' | xargs -0 clang-format --dry-run --Werror
git ls-files -z '*.sh' '*.sbatch' '.ci/*' | xargs -0 shellcheck
git ls-files -z '*.py' | xargs -0 /usr/bin/python3 -m flake8
git ls-files -z '*.py' ':!tests' | xargs -0 /usr/bin/python3 -m mypy

if git grep -n -E '#include "(cli|core)/' kernels || git grep -n '#include "cli/' core; then
  echo "Includes must point from cli to core to kernels." >&2
  exit 1
fi

# One instruction set is enough to read a kernel by.
git ls-files -z '*.cpp' |
  xargs -0 -n 4 -P "$(nproc)" clang-tidy -p build --quiet --extra-arg=-DHWY_COMPILE_ONLY_STATIC 2>&1 |
  { grep -v 'warnings\? generated' || true; }
