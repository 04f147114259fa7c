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
draw before convert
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

render=transparent
draw over over --behind "$examples/renders/meadow.exr" --light-wrap 12

render=knight
draw knight-before convert
draw knight-sources ink --sources all --select Rig --show-sources --background '#ffffff'
draw knight-nib ink --width 4.5 --nib 0.8 --end-taper 16 --color '#3a2414' --background '#f4ead2'
draw knight-drawn ink --wobble 2 --overshoot 10 --grain 0.6 --end-taper 12 --background '#f6f1e6'
draw knight-hatch hatch --style cross --spacing 5 --levels 0,0.7 --background '#ffffff'
for look in toon technical; do
  draw "knight-$look" run "$examples/looks/any/$look.toml"
done

render=meadow
draw meadow-before convert
draw meadow-shade shade
for look in toon anime pencil comic night; do
  draw "meadow-$look" run "$examples/looks/any/$look.toml"
done
