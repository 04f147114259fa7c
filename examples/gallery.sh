#!/usr/bin/env bash
# Draws each effect and look on the example renders into a folder, and prints the pictures' paths.
# Usage: gallery.sh FOLDER [EXTENSION], with limn on the PATH.
set -euo pipefail
examples=$(dirname "$0")
folder=${1:?name a folder for the pictures}
extension=${2:-png}

draw() {
  local picture=$folder/$1.$extension
  shift
  limn "$@" "$examples/renders/$render.exr" -o "$picture"
  realpath -- "$picture"
}

render=stage
draw before blur --mix 0
draw sobel sobel
draw edges edges
draw rim rim --select Suzanne
draw glow glow --select Ring --select Lamp
draw glow-radius glow --threshold 0.8 --radius 90 --strength 3
draw highlight highlight --select Suzanne --color '#30e0ff'
draw blur blur --sigma 6 --exclude Suzanne
draw glass glass --select Pane
draw outline outline --select Suzanne --select Orb --world-width 0.05 --color '#ffe040'
draw ink ink
for look in "$examples"/looks/*.toml; do
  draw "$(basename "$look" .toml)" run "$look"
done

render=knight
draw knight-before blur --mix 0
draw knight-sources ink --sources all --select Rig --show-sources --background '#ffffff'
draw knight-nib ink --width 4.5 --nib 0.8 --end-taper 16 --color '#3a2414' --background '#f4ead2'
for look in "$examples"/looks/any/*.toml; do
  draw "knight-$(basename "$look" .toml)" run "$look"
done

render=meadow
draw meadow-before blur --mix 0
draw meadow-toon run "$examples/looks/any/toon.toml"
