/* global isTable, valueAt */
/* exported keyedFrames, keyedValues, removeKeyEdits, moveKeyEdits */
// Values that change with the frame: tables such as { 1 = 0, 24 = 2, ease = "smooth" }.
"use strict";

/** The frames of a keyed value, each with the key that spells it. */
const keyedFrames = value => new Map(Object.keys(isTable(value) ? value : {})
    .filter(key => /^[-+]?\d+$/.test(key)).map(key => [Number(key), key]));

/** Each keyed value within the node, as {path, frames}. */
function keyedValues(node, path) {
  if (keyedFrames(node).size > 0) return [{path, frames: [...keyedFrames(node).keys()]}];
  const members = Array.isArray(node) ? [...node.entries()] : isTable(node) ? Object.entries(node) : [];
  return members.flatMap(([step, member]) => keyedValues(member, [...path, step]));
}

/** The last key leaves its value, for every frame. */
function removeKeyEdits(tree, path, frame) {
  const keys = valueAt(tree, path), frames = keyedFrames(keys), key = frames.get(frame);
  if (key === undefined) return [];
  return [frames.size > 1 ? {op: "erase", path: [...path, key]} : {op: "set", path, value: keys[key]}];
}

/** None if it would land on another key. */
function moveKeyEdits(tree, path, from, to) {
  const keys = valueAt(tree, path), frames = keyedFrames(keys);
  if (!frames.has(from) || frames.has(to)) return [];
  return [{op: "set", path: [...path, String(to)], value: keys[frames.get(from)]},
          {op: "erase", path: [...path, frames.get(from)]}];
}
