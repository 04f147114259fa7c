#!/usr/bin/env bash
# Redraws the manual's pictures: those of tools/example.sh, and the three rims side by side. The stage's are mostly JPEG,
# to keep the repository small; the knight's flat colours and fine lines are better off as PNG. It needs oiiotool.
set -euo pipefail
cd "$(dirname "$0")/.."
tools/example.sh
export PATH="$PWD/build/bin:$PATH"
cp build/gallery/{before,toon,knight-*,meadow-*}.png docs/images
examples/gallery.sh docs/images jpg
rm docs/images/{before,toon,knight-*,meadow-*}.jpg
tools/build.sh --target limn_line_stages
limn_line_stages . docs/images

panels=()
rim() {
  local picture=build/rim-$1.png
  shift
  limn rim examples/renders/knight.exr --select Rig --angle 140 "$@" -o "$picture"
  panels+=("$picture" --cut 440x540+215+0)
}
rim soft --downsample 4 --strength 0.8
rim cel --width 6 --strength 0.8
rim facing --facing 2
oiiotool "${panels[@]}" --mosaic 3x1 --ch R,G,B --nosoftwareattrib --compression jpeg:92 -o docs/images/rims.jpg
