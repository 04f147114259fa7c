#!/usr/bin/env bash
# Checks the format of all code and lints it, tests too. Needs a finished build/.
set -euo pipefail
cd "$(dirname "$0")/.."
tools/setup.sh lint

git ls-files -z '*.h' '*.cpp' | xargs -0 clang-format --dry-run --Werror
git ls-files -z '*.sh' '*.sbatch' '.ci/*' | xargs -0 shellcheck --external-sources
git ls-files -z '*.py' | xargs -0 /usr/bin/python3 -m flake8
git ls-files -z '*.py' ':!tests' | xargs -0 /usr/bin/python3 -m mypy

tools/lint_pages.sh

# Every room has the standard library, so the build cannot keep files out of these two.
if git grep -n -E '#include <(filesystem|fstream|iostream|cstdio)>|path_param' core/effects core/scene; then
  echo "Effects and scenes know no files." >&2
  exit 1
fi

linux_headers='(sys|linux)/[a-z_]+|dirent|dlfcn|fcntl|fnmatch|glob|malloc|poll|pthread|sched|signal|spawn|strings|unistd'
if git grep -n -E "#include <(($linux_headers)\.h|csignal)>|\"/(proc|sys)/" cli core kernels; then
  echo "Linux's own calls belong in system/." >&2
  exit 1
fi

git ls-files -z '*.cpp' | xargs -0 tools/tidy.py
