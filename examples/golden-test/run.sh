#!/usr/bin/env bash
# Shows a golden test that fails, its report, and the update. Writes only below FOLDER.
# Usage: run.sh FOLDER
set -euo pipefail
example=$(cd "$(dirname "$0")" && pwd)
mkdir -p -- "${1:?usage: run.sh FOLDER}"/{renders,golden}
cd -- "$1"
cp "$example/golden/ball.png" golden/ball.png
cp "$example/changed.png" renders/ball.png

echo "The highlight has moved, so the test fails:"
status=0
limn compare renders golden --tolerance 2/255 --html report.html --junit report.xml --diff heat || status=$?
[[ $status == 1 ]]

echo "Open $PWD/report.html to see how. If the change is meant, accept it:"
limn compare renders golden --tolerance 2/255 --update

echo "Now the test passes:"
limn compare renders golden --tolerance 2/255
