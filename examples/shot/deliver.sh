#!/usr/bin/env bash
# Takes the example shot to a review movie, and to EXRs with a layer for each effect.
# Usage: deliver.sh FOLDER, with limn and ffmpeg on the PATH.
set -euo pipefail
here=$(dirname "$0")
folder=${1:?name a folder for the results}
shot=(limn run "$here/fade-in.toml" "$here/../renders/stage.####.exr")

"${shot[@]}" --elements --keep-passes -o "$folder/layers.####.exr"
# Over black, padded to an even size, and in tagged BT.709.
"${shot[@]}" --dither --format png -o - |
  ffmpeg -v error -y -f image2pipe -framerate 24 -i - -vf '
    format=gbrap,premultiply=inplace=1,pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p,
    setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1' "$folder/review.mp4"
