/* global byId, make */
/* exported TextView, showConflicts */
"use strict";

/** The recipe as text. What is typed counts at once, and what changes elsewhere appears around the caret. */
class TextView {
  constructor(recipe) {
    this._recipe = recipe;
    this._area = byId("text");
    // A text area knows only one kind of line break.
    this._area.oninput = () => recipe.replace(
        recipe.state.text.includes("\r\n") ? this._area.value.replace(/\n/g, "\r\n") : this._area.value, "text");
    byId("text-dialog").onclose = () => recipe.endGesture();
  }

  open() {
    byId("text-dialog").showModal();
    this.refresh();
  }

  refresh() {
    const area = this._area, old = area.value, text = this._recipe.state.text.replace(/\r\n/g, "\n");
    if (!byId("text-dialog").open || this._recipe.isBehind || text === old) return;
    const {selectionStart, selectionEnd, scrollTop} = area;
    const moved = place => TextView._samePlace(old, text, place);
    area.value = text;
    area.setSelectionRange(moved(selectionStart), moved(selectionEnd));
    area.scrollTop = scrollTop;
  }

  // In the nearest line that reads the same; or else as far along in the line of the same number.
  static _samePlace(old, text, place) {
    const before = old.slice(0, place).split("\n"), row = before.length - 1, lines = text.split("\n");
    const line = old.split("\n")[row], distance = other => Math.abs(other - row);
    const [same = Math.min(row, lines.length - 1)] =
        [...lines.keys()].filter(other => lines[other] === line).sort((a, b) => distance(a) - distance(b));
    return lines.slice(0, same).reduce((sum, one) => sum + one.length + 1, 0) +
        Math.min(before[row].length, lines[same].length);
  }
}

/** A row for each value that both sides changed, with a button for each side's. */
function showConflicts(recipe) {
  const panel = byId("conflict"), shown = JSON.stringify(recipe.conflicts);
  const home = byId("text-dialog").open ? byId("text-messages") : byId("messages");
  if (panel.parentElement !== home) home.append(panel);
  panel.hidden = recipe.conflicts.length === 0;
  if (panel.dataset.shown === shown) return;
  const hadFocus = panel.contains(document.activeElement);
  const button = (conflict, side, label) => make(
      "button", {className: side, onclick: () => recipe.choose(conflict, side === "theirs")},
      make("span", {}, label), make("code", {}, conflict[side].trim() || "(taken out)"));
  panel.dataset.shown = shown;
  byId("conflicts").replaceChildren(...recipe.conflicts.flatMap(conflict => [
    make("b", {}, conflict.about), button(conflict, "mine", "Keep mine"), button(conflict, "theirs", "Take theirs")]));
  if (hadFocus) (panel.querySelector("button") || byId("save")).focus();
}
