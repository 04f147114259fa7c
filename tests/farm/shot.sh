# shellcheck shell=bash
# What the schedulers' tests share. Their arguments are LIMN and a folder of stage.####.exr.

tests=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# Text that a second pass through a shell would break.
awkward="it's \"a\" \$shot; (1)"

fail() {
  echo "$1" >&2
  exit 1
}

# Enters a scratch folder, sets `job` to limn's arguments less the output, and runs that job into local/.
prepare_shot() {
  PATH=$(dirname "$(realpath "$1")"):$PATH
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  ln -s "$(realpath "$2")" "$scratch/$awkward"
  cd "$scratch" || exit
  job=(run "$tests/three-effects.toml" "$awkward/stage.####.exr" --set 'rim.select=Würfel 02')
  limn "${job[@]}" --quiet -o 'local/stage.####.exr'
}

# Usage: expect_local_bytes FOLDER
expect_local_bytes() {
  diff --recursive local "$1"
  sha256sum local/* "$1"/*
}

# Reads the --json lines of all shares. Each frame must have been written by one of them only.
expect_each_frame_once() {
  local frames=(local/*) written
  written=$(grep -c '"status": *"written"' || true)
  ((written == ${#frames[@]})) || fail "The shares wrote $written frames, not ${#frames[@]}"
}
