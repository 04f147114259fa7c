# shellcheck shell=bash
# shellcheck disable=SC2034  # The scripts that source this use its variables.
#
# Decides where the compiler and the libraries come from. The other scripts source it, from the top of the checkout.
#   $route  apt or conda: as LIMN_LIBRARIES says, else as the build folder has it, else whichever suits the system
#   $build  the build folder: LIMN_BUILD, or build
#   $home   where the libraries are

fail() {
  echo "${0##*/}: $1" >&2
  exit 1
}

build=${LIMN_BUILD:-build}
# shellcheck source=/dev/null
system=$(source /etc/os-release 2>/dev/null && echo "$ID ${VERSION_ID:-}") || system=unknown

route=${LIMN_LIBRARIES:-}
[[ -n $route || ! -f $build/libraries ]] || read -r route _ <"$build/libraries"
if [[ -z $route ]]; then
  case $system in
    "debian 12" | "debian 13" | "ubuntu 24.04") route=apt ;;
    *) route=conda ;;
  esac
fi

# The packages of a job on the conda route, one to a line.
conda_packages() {
  local platform=linux-64
  [[ $(uname -m) != aarch64 ]] || platform=linux-aarch64
  case $1 in
    build)
      printf '%s\n' "gxx_$platform=14" "sysroot_$platform=2.28" ccache cmake doctest gzip ninja pkg-config
      sed -n -e 's/ *#.*//' -e '/^  host:/,/^  run:/s/^    - //p' packaging/conda/recipe.yaml
      ;;
    test) printf '%s\n' ffmpeg librsvg parallel pillow python selenium time util-linux zsh ;;
    package) echo rattler-build ;;
    *) return 1 ;;
  esac
}

# A job's environment is named after its packages and never changes, so an installed limn keeps the libraries that it
# was built with.
conda_folder() {
  local sum
  sum=$(conda_packages "$1" | sha256sum)
  echo "${LIMN_CONDA_FOLDER:-${XDG_CACHE_HOME:-$HOME/.cache}/limn}/$1-${sum:0:8}"
}

# Usage: create_environment FOLDER [OPTION...] PACKAGE...
create_environment() {
  local program folder=$1
  shift
  for program in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}"; do
    command -v "$program" >/dev/null || continue
    "$program" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
    return
  done
  fail "install micromamba, mamba or conda, and put it on PATH: limn takes its libraries from conda-forge here"
}

case $route in
  apt) home=/usr ;;
  conda)
    home=$(conda_folder build)
    PATH=$(conda_folder test)/bin:$home/bin:$PATH
    export LIMN_PYTHON=python3
    ;;
  *) fail "LIMN_LIBRARIES is '$route', which is neither apt nor conda" ;;
esac
