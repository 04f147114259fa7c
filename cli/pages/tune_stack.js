/* global Card, addToList, selectorFor, byId, valueAt, listOf, entriesOf, nameOf, plainEntries, isOnEverything */
/* exported Stack */
"use strict";

/** The panel's list of effects, and what can be done to them and to their entries. Each is known by its path. */
class Stack {
  /** `app` has the recipe, the timeline, the stage, the picker, and the `types` of effect. */
  constructor(app) {
    this._app = app;
    this._recipe = app.recipe;
    this._shape = null;
    this._cards = [];
    this.entry = null;  // The open entry of the current effect, as [list, place].
    this.unfolded = new Set();
  }

  /** The table whose selection a click changes. */
  get target() {
    const {current} = this._recipe.state, isStyle = this._hasEntry() && this.entry[0] === "objects";
    return ["effect", current, ...isStyle ? this.entry : []];
  }

  typeOf(effect) {
    return this._app.types.find(known => known.type === String(effect.type).toLowerCase());
  }

  /** The params that an effect has because its files declare them. */
  declared(place) {
    return (this._app.stage.report.steps[place] || {}).params || [];
  }

  /** The elements are made anew only when their number changes, so that a slider can be held meanwhile. */
  refresh() {
    if (this._recipe.isBehind) return;
    const effects = this._recipe.effects, {current} = this._recipe.state;
    if (!this._hasEntry()) this.entry = null;
    this._current = current;
    const lists = effects.map(effect =>
      [effect.type, entriesOf(effect, "objects").length, entriesOf(effect, "lines").length]);
    const shape = JSON.stringify([current, this.entry, this._app.timeline.isSequence, this.declared(current), lists]);
    const focused = byId("stack").contains(document.activeElement) && document.activeElement;
    if (shape !== this._shape) {
      this._cards = effects.map((effect, place) => new Card(this._app, place));
      byId("stack").replaceChildren(...this._cards.map(card => card.element));
    }
    this._shape = shape;
    for (const card of this._cards) card.refresh();
    this._placeFocus(focused);
    byId("empty").hidden = effects.length > 0 || !this._recipe.tree;
    this._app.picker.refresh();
  }

  add(type) {
    const starts = {rim: {width: 6}};  // The soft rim floods anything small, and a width is plainer to steer.
    return this._recipe.change((tree, state) => {
      const names = this._recipe.effects.map(nameOf);
      let name = type;
      for (let number = 2; names.includes(name); ++number) name = `${type}${number}`;
      Object.assign(state, {current: names.length, solo: null});
      this._focusNext = [`effect.${names.length}:title`];
      return [{op: "append", path: ["effect"], value: {type, ...name === type ? {} : {name}, ...starts[type]}}];
    });
  }

  remove(path) {
    const list = path.slice(0, -1), place = path[path.length - 1];
    return this._recipe.change((tree, state) => {
      if (!valueAt(tree, path)) return [];
      const left = valueAt(tree, list).length - 1, next = Math.max(Math.min(place, left - 1), 0);
      this._renumber(path, state, other => other === place ? null : other - (other > place));
      if (state.current === null) state.current = next;
      this._focusNext = [`${list.join(".")}.${next}:title`, `${list.join(".")}:add`];
      return [{op: "erase", path}, ...left === 0 && path.length > 2 ? [{op: "erase", path: list}] : []];
    });
  }

  move(path, by) {
    const list = path.slice(0, -1), place = path[path.length - 1], moved = [...list, place + by];
    return this._recipe.change((tree, state) => {
      if (!valueAt(tree, path) || !valueAt(tree, moved)) return [];
      this._renumber(path, state, other => other === place ? place + by : other === place + by ? place : other);
      if (path.length === 2) state.current = place + by;
      this._focusNext = [by < 0 ? "up" : "down", "title"].map(part => `${moved.join(".")}:${part}`);
      return [{op: "lift", path: [...list, Math.max(place, place + by)]}];
    });
  }

  choose(place) {
    if (this._recipe.effects[place]) this._recipe.arrange(() => ({current: place}));
  }

  chooseNext(by) {
    this._recipe.arrange(({current}) => {
      const next = this._recipe.effects[current + by] ? current + by : current;
      this._focusNext = [`effect.${next}:title`];
      return {current: next};
    });
  }

  /** An entry of the current effect, as [list, place]; null closes it. */
  open(entry) {
    return this._recipe.arrange(() => { this.entry = entry; });
  }

  /** Opens what holds a control of the current effect, and gives it the focus. */
  lead(path) {
    this._focusNext = [path.join(".") + ":slider0", path.join("."), path.join(".") + ":default"];
    return this.open(path.length > 3 ? path.slice(2, 4) : this.entry);
  }

  toggleMute(place = this._current) {
    this._recipe.arrange(({muted}) => ({muted: muted.includes(place) ? muted.filter(other => other !== place)
        : [...muted, place]}));
  }

  toggleSolo(place = this._current) {
    if (this._recipe.effects[place]) this._recipe.arrange(({solo}) => ({solo: solo === place ? null : place}));
  }

  findName() {
    const field = byId([...this.target, "select"].join("."));
    if (field) field.focus();
  }

  /** It starts as a copy of the last, which it hides, so that the picture stays as it is. */
  addLines() {
    return this._append("lines", effect => entriesOf(effect, "lines").slice(-1)[0] || {});
  }

  /** Opens the style of that selector, or makes one. Without it, the style is for what was or is next clicked. */
  style(selector) {
    const place = this._current, effect = this._recipe.effects[place], {pointed} = this._app.picker;
    this._app.picker.pointed = null;
    const select = selector || (pointed ? selectorFor(pointed.thing, effect) : undefined);
    const known = entriesOf(effect, "objects").findIndex(entry => select && String(entry.select) === select);
    if (known >= 0) return this.lead(["effect", place, "objects", known, "select"]);
    // A style selects nothing, so an effect that needs a selection and has none is given one.
    const type = this.typeOf(effect), hasNone = type.needsSelection && plainEntries(effect).length === 0 &&
        [effect.select, effect.mask, effect.exclude].flatMap(listOf).length === 0;
    const needed = hasNone && (isOnEverything(effect, type) ? "*" : select);
    return this._append("objects", () => ({select, restyle: true}),
                        tree => needed ? addToList(tree, ["effect", place, "select"], needed) : []);
  }

  _append(list, entryFor, moreEdits = () => []) {
    return this._recipe.change((tree, {current}) => {
      const effect = this._recipe.effects[current], path = ["effect", current, list];
      this.entry = [list, entriesOf(effect, list).length];
      this._focusNext = [`${path.join(".")}.${this.entry[1]}:title`];
      return [...moreEdits(tree), {op: "append", path, value: entryFor(effect)}];
    });
  }

  _hasEntry() {
    const {effects, state: {current}} = this._recipe;
    return Boolean(this.entry && current === this._current && effects[current] &&
                   entriesOf(effects[current], this.entry[0])[this.entry[1]]);
  }

  // Follows the effects, or the entries of one list, to their new places.
  _renumber(path, state, newPlace) {
    if (path.length > 2) {
      const place = this.entry && this.entry[0] === path[2] ? newPlace(this.entry[1]) : undefined;
      if (place !== undefined) this.entry = place === null ? null : [path[2], place];
      return;
    }
    for (const key of ["muted", "linked"]) state[key] = state[key].map(newPlace).filter(place => place !== null);
    state.solo = state.solo === null ? null : newPlace(state.solo);
    state.current = newPlace(state.current);
    this.entry = null;
  }

  // On what the last action asked for. If what had it is gone, on its successor or else on something near.
  _placeFocus(focused) {
    const isLost = focused && (!focused.isConnected || !focused.offsetParent);
    const ids = [...this._focusNext || [], ...isLost ? [focused.id] : []];
    if (ids.length > 0) ids.push(`effect.${this._current}:title`, "open-add");
    this._focusNext = null;
    const next = ids.map(byId).find(one => one && !one.disabled && !one.closest("[hidden]"));
    if (!next) return;
    if (next.matches("details .control *")) next.closest("details").open = true;
    next.focus();
    (next.closest(".entry") || next).scrollIntoView({block: "nearest"});
  }
}
