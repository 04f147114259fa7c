/* global ask, byId, make, valueAt, listOf, entriesOf, nameOf, inWords, setText */
/* global plainEntries, isOnEverything */
/* exported Picker, addToList, takeFromList, selectorFor */
"use strict";

/** Edits of a key that holds one value or a list. */
function addToList(tree, path, text) {
  const written = valueAt(tree, path);
  if (listOf(written).includes(text)) return [];
  if (Array.isArray(written)) return [{op: "append", path, value: text}];
  return [{op: "set", path, value: written === undefined ? text : [written, text]}];
}

function takeFromList(tree, path, text) {
  const list = listOf(valueAt(tree, path)), place = list.indexOf(text);
  return place < 0 ? [] : [{op: "erase", path: list.length > 1 ? [...path, place] : path}];
}

/** The thing's name, with its Cryptomatte in front if the effect would else look in another. */
function selectorFor(thing, effect) {
  const isFound = effect.cryptomatte === undefined ? !thing.shadowed
      : thing.cryptomatte.toLowerCase().includes(String(effect.cryptomatte).toLowerCase());
  return isFound || !thing.cryptomatte ? thing.select : `${thing.layer}:${thing.name}`;
}

/** What clicks on the picture do to the current effect's selection, or to that of its open style. */
class Picker {
  /** `app` has the recipe, the stage and the stack. */
  constructor(app) {
    this._app = app;
    this._recipe = app.recipe;
    /** Where selecting would undo work, a click only points, and offers what to do: {thing, pixel, target}. */
    this.pointed = null;
    const offer = (id, action) => { byId(id).onclick = () => action(this.pointed); };
    offer("style-pointed", () => app.stack.style());
    offer("only-pointed", ({thing, pixel}) => this.apply("only", thing, pixel));
    offer("omit-pointed", ({thing, pixel}) => this.apply("take", thing, pixel));
    offer("unpoint", () => {
      this._last = null;
      this._point(null);
    });
    this._last = null;  // The last plain click: {things, thing, pixel, target}, with all that is at the pixel.
  }

  /** The selection that the overlay shows, as core/tune/session.h has it. Null if there is none. */
  get whose() {
    const {target} = this._app.stack, [, step, , entry] = target, effect = this._recipe.effects[step];
    if (this.pointed && (this.pointed.target !== String(target) || !this._onlyPoints(target))) this.pointed = null;
    if (!effect) return null;
    return this.pointed ? {step, select: selectorFor(this.pointed.thing, effect)} : {step, entry};
  }

  /** A plain click replaces the selection. With Shift it adds, and with Ctrl or Alt it takes away. */
  pick(things, pixel, event) {
    const thing = things.find(({layer}) => layer === byId("layer").value);
    const {target} = this._app.stack, effect = this._recipe.effects[target[1]];
    const how = event.ctrlKey || event.altKey || event.metaKey ? "take" : event.shiftKey ? "add" : "only";
    if (!effect) return null;
    this._last = how === "only" && thing ? {things, thing, pixel, target: String(target)} : null;
    const isAdded = how === "add" && thing &&
        (target.length > 2 || listOf(effect.exclude).includes(selectorFor(thing, effect)));
    if (how !== "take" && !isAdded && this._onlyPoints(target))
      return this._point(thing && {thing, pixel, target: String(target)});
    return thing && this.apply(how, thing, pixel);
  }

  /** `how` is "only", "add" or "take". */
  apply(how, thing, pixel) {
    const table = this._app.stack.target, {unknown = []} = this._app.stage.report.steps[table[1]] || {};
    this.pointed = null;
    return this._recipe.change(async (tree, state) => {
      if (!valueAt(tree, table)) return [];
      const selected = listOf(valueAt(tree, table).select), excluded = listOf(valueAt(tree, table).exclude);
      const absent = unknown.find(name => selected.length === 0 ? !excluded.includes(name) : String(selected) === name);
      if (how === "only" && absent) return this._recast(tree, state, absent, thing);
      const tables = table.length > 2 ? [table] : this._linked(state).map(place => ["effect", place]), edits = [];
      for (const one of tables) edits.push(...await this._edits(how, tree, one, thing, pixel));
      return edits;
    });
  }

  refresh() {
    const {effects, state} = this._recipe, {target} = this._app.stack, effect = effects[target[1]];
    const canPick = effect && this._app.stage.survey.things.length > 0;
    const linked = target.length > 2 ? [target[1]] : this._linked(state);
    const whom = canPick && inWords(linked.map(place => nameOf(effects[place])));
    const style = target.length > 2 ? `style ${target[3] + 1} of ` : "";
    const text = !canPick ? "" : !style && this._onlyPoints(target) ? `to style in ${whom}. Ctrl leaves it out.`
        : `for ${style}${whom}. Shift adds, Ctrl takes away.`;
    this._showOffers(target);
    if (text === this._hint) return;
    this._hint = text;
    const onclick = () => this._recipe.arrange(() => ({linked: []}));
    const unlink = linked.length > 1 && make("button", {id: "unlink", onclick}, `Only ${nameOf(effect)}`);
    byId("hint").replaceChildren(make("span", {title: text}, text), unlink || "");
  }

  // What can be done with what was pointed at; and the other things at that pixel, such as the whole figure.
  _showOffers(target) {
    if (this._last && this._last.target !== String(target)) this._last = null;
    const {things = [], thing, pixel} = this._last || {}, others = things.filter(other => other !== thing);
    byId("pointed").hidden = !this.pointed && others.length === 0;
    byId("style-pointed").hidden = byId("only-pointed").hidden = !this.pointed;
    byId("omit-pointed").hidden = !this.pointed || target.length > 2;
    setText(byId("pointed-name"), (thing || (this.pointed || {}).thing || {name: ""}).name);
    setText(byId("only-pointed"), target.length > 2 ? `Move style ${target[3] + 1} here` : "Only this");
    if (this._last === this._offered) return;
    this._offered = this._last;
    const pickInstead = ({layer}) => {
      byId("layer").value = layer;
      this.pick(things, pixel, {});
    };
    byId("others").replaceChildren(others.length > 0 ? "or pick" : "", ...others.map(other => make(
        "button", {value: other.layer, onclick: () => pickInstead(other)},
        `${other.layer === "asset" ? "all of" : other.layer} ${other.name}`)));
  }

  // Selecting one object would wipe the look from an effect that is on everything, or take a style from its object.
  _onlyPoints(target) {
    const effect = this._recipe.effects[target[1]], type = effect && this._app.stack.typeOf(effect);
    if (!type || !type.hasStyles) return false;
    if (target.length === 2) return !type.needsSelection && isOnEverything(effect, type);
    const {select, restyle, ...values} = valueAt(this._recipe.tree, target);
    const {unknown = []} = this._app.stage.report.steps[target[1]] || {};
    return Boolean(restyle && select) && Object.keys(values).length > 0 && !unknown.includes(String(select));
  }

  _point(pointed) {
    this.pointed = pointed;
    return this._recipe.arrange(() => ({}));
  }

  // The effects that were fitted together with the current one, while they still select what it does.
  _linked({linked, current}) {
    const {effects} = this._recipe, selects = place => String(valueAt(effects, [place, "select"]));
    return linked.includes(current) ? linked.filter(place => selects(place) === selects(current)) : [current];
  }

  // A look from another shot names objects that are not here. One click recasts a name in all of its effects.
  _recast(tree, state, name, thing) {
    const tables = tree.effect.flatMap((effect, place) =>
      [["effect", place], ...entriesOf(effect, "objects").map((entry, index) => ["effect", place, "objects", index])]);
    state.linked = [...tree.effect.keys()].filter(place => String(tree.effect[place].select) === name);
    return tables.flatMap(table => {
      const path = [...table, "select"], written = valueAt(tree, path), place = listOf(written).indexOf(name);
      const value = selectorFor(thing, tree.effect[table[1]]);
      return place < 0 ? [] : [{op: "set", path: Array.isArray(written) ? [...path, place] : path, value}];
    });
  }

  // The name first leaves the list that speaks against the click. It joins the other only if the pixel shows that this
  // was not enough, as when an asset or a wildcard selects it too.
  async _edits(how, tree, table, thing, pixel) {
    const own = valueAt(tree, table), name = selectorFor(thing, tree.effect[table[1]]);
    const select = [...table, "select"], exclude = [...table, "exclude"];
    if (how === "only") return [{op: "set", path: select, value: name}, ...takeFromList(tree, exclude, name)];
    const includes = (how === "add") !== Boolean(own.invert);
    const [against, joined] = includes ? [exclude, select] : [select, exclude];
    const first = takeFromList(tree, against, name), whose = {step: table[1], entry: table[3]};
    const {text} = await ask("edit", {text: this._recipe.state.text, edits: first});
    const {problem, awaitsSelection} = this._app.stage.report.steps[table[1]] || {};
    // An effect with a wrong value has no selection to look at, so the lists alone must tell.
    const {isSelected = (first.length > 0) === (how === "add")} =
        problem && !awaitsSelection ? {} : await ask("values", {...this._app.stage.view, text, ...pixel, whose});
    const isNew = how === "add" && first.length === 0 && (own.select !== undefined || table.length > 2 || !isSelected);
    if (isSelected === (how === "add") && !isNew) return first;
    const entries = how === "take" && own.invert && table.length === 2 ? plainEntries(own) : [];
    return [...first, ...addToList(tree, joined, name), ...entries.length > 0 ? addToList(tree, exclude, name) : []];
  }
}
