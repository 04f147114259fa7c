#!/usr/bin/env bash
# Installs whatever is missing for the named jobs. On the apt route that takes root or sudo. The conda route, whose
# lists are in tools/libraries.sh, needs neither, and has the jobs build, test and package.
# Usage: tools/setup.sh build|test|package|farm|fuzz|lint|platforms|bench|references...
#        tools/setup.sh --list JOB    prints the job's Debian packages
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/libraries.sh

# A new library goes here and in packaging/conda/recipe.yaml.
# OpenImageIO's CMake files name openimageio-tools and libopencv-core-dev, though its package does not.
libraries="doctest-dev fonts-dejavu-core libcli11-dev libcpp-httplib-dev libdeflate-dev libeigen3-dev libexif-dev
           libfmt-dev libhwy-dev libjpeg-dev liblcms2-dev libopencolorio-dev libopencv-core-dev libopenexr-dev
           libopenimageio-dev libpng-dev libtbb-dev libtiff-dev libtomlplusplus-dev nlohmann-json3-dev
           openimageio-tools zlib1g-dev"
shaders="glslang-dev glslang-tools libvulkan-dev mesa-vulkan-drivers spirv-headers spirv-tools"
browser="chromium chromium-driver firefox-esr"
[[ $system != ubuntu* ]] || browser="" # There they are snaps, so the tests of the pages are skipped.

declare -A packages=(
  [libraries]=$libraries
  [build]="g++ cmake ninja-build pkg-config $libraries $shaders"
  [test]="blender-data ccache $browser ffmpeg librsvg2-bin man-db parallel python3 python3-pil python3-selenium
          time util-linux zsh"
  [package]="dpkg-dev file git"
  # Apart from the test job, because installing these can start services.
  [farm]="hostname iproute2 munge slurm-client slurmctld slurmd util-linux"
  [fuzz]="clang libclang-rt-dev"
  [lint]="clang clang-format clang-tidy libclang-rt-dev git shellcheck flake8 mypy python3-numpy
          eslint node-css-tree tidy"
  [platforms]="ccache debootstrap g++-aarch64-linux-gnu git mmdebstrap qemu-user util-linux"
  [bench]="python3-numpy python3-opencv python3-openimageio python3-scipy libvips-tools gmic time
           $browser python3-pil python3-selenium"
  [references]="python3-moderngl python3-numpy python3-openimageio libegl1 libgl1-mesa-dri imagemagick python3-pil"
)

if [[ ${1:-} == --list ]]; then
  xargs <<<"${packages[$2]:?unknown job}"
  exit
fi

if [[ $route == conda ]]; then
  for job in "$@"; do
    list=$(conda_packages "$job") || fail "the job '$job' needs Debian's packages; set LIMN_LIBRARIES=apt"
    folder=$(conda_folder "$job")
    [[ ! -f $folder/complete ]] || continue
    echo "Installing the $job job's packages from conda-forge into $folder" >&2
    mapfile -t wanted <<<"$list"
    rm -rf "$folder" # What an interrupted run left.
    create_environment "$folder" "${wanted[@]}"
    touch "$folder/complete"
  done
  exit
fi

missing=()
for job in "$@"; do
  for package in ${packages[$job]:?unknown job}; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
done
((${#missing[@]})) || exit 0

echo "Installing ${missing[*]}" >&2
as_root=()
if ((EUID != 0)); then
  sudo true || fail "apt needs root or sudo; with LIMN_LIBRARIES=conda, limn needs neither"
  as_root=(sudo)
fi
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
  -o DPkg::Lock::Timeout=300 "${missing[@]}"
