/* global Control, ListControl, pickEdits, recastEdits, byId, make, iconButton, valueAt, listOf, isTable */
/* exported Stack */
"use strict";

/** The panel: a card for each effect, and the controls of the current one. */
class Stack {
  /** `app` has the recipe, the timeline, the stage, and the `types` of effect. */
  constructor(app) {
    this._app = app;
    this._recipe = app.recipe;
    this._shape = null;
    this._cards = [];
    this._entry = null;  // The open entry of the current effect, as [list, place].
    this._showsMore = false;
  }

  /** The elements are made anew only when their number changes, so that a slider can be held meanwhile. */
  refresh() {
    if (this._recipe.isBehind) return;
    const effects = this._recipe.effects, {current} = this._recipe.state;
    if (current !== this._current || (this._entry && !valueAt(effects, [current, ...this._entry]))) this._entry = null;
    this._current = current;
    const lists = effects.map(effect =>
      [effect.type, this._entries(effect, "objects").length, this._entries(effect, "lines").length]);
    const shape = JSON.stringify([current, this._entry, this._app.timeline.isSequence, this._declared(current), lists]);
    if (shape !== this._shape) this._build();
    this._shape = shape;
    for (const refresh of this._cards) refresh();
    byId("empty").hidden = effects.length > 0 || !this._recipe.tree;
    const canPick = effects.length > 0 && this._app.stage.survey.things.length > 0;
    const entry = this._target().length > 2 ? `, style ${this._entry[1] + 1}` : "";
    byId("hint").textContent =
        canPick ? `for ${this._name(effects[current])}${entry}. Shift adds, Ctrl takes away.` : "";
  }

  add(type) {
    this._focusNext = "title";
    return this._recipe.change((tree, state) => {
      const names = this._recipe.effects.map(effect => this._name(effect));
      let name = type;
      for (let number = 2; names.includes(name); ++number) name = `${type}${number}`;
      Object.assign(state, {current: names.length, solo: null});
      return [{op: "append", path: ["effect"], value: name === type ? {type} : {type, name}}];
    });
  }

  remove(place = this._current) {
    this._focusNext = "title";
    return this._recipe.change((tree, state) => {
      if (!this._recipe.effects[place]) return [];
      this._renumber(state, other => other === place ? null : other - (other > place));
      if (state.current === null) state.current = Math.max(Math.min(place, this._recipe.effects.length - 2), 0);
      return [{op: "erase", path: ["effect", place]}];
    });
  }

  move(by, place = this._current) {
    this._focusNext = by < 0 ? "up" : "down";
    return this._recipe.change((tree, state) => {
      if (!this._recipe.effects[place + by]) return [];
      this._renumber(state, other => other === place ? place + by : other === place + by ? place : other);
      state.current = place + by;
      return [{op: "lift", path: ["effect", Math.max(place, place + by)]}];
    });
  }

  choose(place) {
    if (this._recipe.effects[place]) this._recipe.arrange(() => ({current: place}));
  }

  chooseNext(by) {
    this._focusNext = "title";
    this.choose(this._current + by);
  }

  toggleMute(place = this._current) {
    this._recipe.arrange(({muted}) => ({muted: muted.includes(place) ? muted.filter(other => other !== place)
        : [...muted, place]}));
  }

  toggleSolo(place = this._current) {
    if (this._recipe.effects[place]) this._recipe.arrange(({solo}) => ({solo: solo === place ? null : place}));
  }

  /** A look from another shot names objects that are not here. One click then recasts a name in all of its effects. */
  pick(thing, event) {
    const table = this._target(), {unknown = []} = this._app.stage.report.steps[this._current] || {};
    const isPlain = !(event.shiftKey || event.ctrlKey || event.altKey || event.metaKey);
    return this._recipe.change(tree => {
      if (!valueAt(tree, table)) return [];
      const selected = listOf(valueAt(tree, table).select);
      const absent = unknown.find(name => selected.length === 0 ? !listOf(valueAt(tree, table).exclude).includes(name)
          : String(selected) === name);
      return isPlain && absent ? recastEdits(tree, absent, thing) : pickEdits(tree, table, thing, event);
    });
  }

  findName() {
    const field = byId([...this._target(), "select"].join("."));
    if (field) field.focus();
  }

  // Whose selection a click changes.
  _target() {
    return ["effect", this._current, ...this._entry && this._entry[0] === "objects" ? this._entry : []];
  }

  _renumber(state, newPlace) {
    state.muted = state.muted.map(newPlace).filter(place => place !== null);
    state.solo = state.solo === null ? null : newPlace(state.solo);
    state.current = newPlace(state.current);
  }

  _name(effect) {
    return String(effect.name || effect.type || "effect");
  }

  _entries(effect, list) {
    return Array.isArray(effect[list]) && effect[list].every(isTable) ? effect[list] : [];
  }

  _selected(table) {
    return [...listOf(table.select), ...listOf(table.mask)];
  }

  _build() {
    const hadFocus = byId("stack").contains(document.activeElement), focused = document.activeElement.id;
    this._cards = [];
    byId("stack").replaceChildren(...this._recipe.effects.map((effect, place) => this._card(place)));
    const wanted = byId(`effect.${this._current}:${this._focusNext}`), title = byId(`effect.${this._current}:title`);
    const next = [wanted, hadFocus && byId(focused), (hadFocus || wanted) && title].find(one => one && !one.disabled);
    if (next) next.focus();
    this._focusNext = null;
  }

  _card(place) {
    const isCurrent = place === this._current, count = this._recipe.effects.length, controls = [];
    const type = this._app.types.find(known => known.type === String(this._recipe.effects[place].type).toLowerCase());
    const icon = (name, sign, title, action, more) =>
      iconButton(name, sign, title, action, {id: `effect.${place}:${name}`, ...more});
    const [name, summary] = [make("b"), make("span")];
    const title = make("button", {className: "title", id: `effect.${place}:title`, "aria-expanded": isCurrent,
                                  "data-help": type ? type.summary : "", onclick: () => this.choose(place)},
                       name, summary);
    const mute = icon("mute", "M", "Mute (M)", () => this.toggleMute(place));
    const solo = icon("solo", "S", "Solo (S)", () => this.toggleSolo(place));
    const head = make("div", {className: "head"}, title, mute, solo,
                      icon("up", "\u2191", "Earlier (Alt+Up)", () => this.move(-1, place), {disabled: place === 0}),
                      icon("down", "\u2193", "Later (Alt+Down)", () => this.move(1, place),
                           {disabled: place === count - 1}),
                      icon("delete", "\u00d7", "Remove (Delete)", () => this.remove(place)));
    const problem = make("p", {className: "problem", role: "alert"}), note = make("p", {className: "note"});
    const card = make("section", {className: `card${isCurrent ? " is-current" : ""}`}, head, problem, note,
                      isCurrent && type && this._body(place, type, controls));
    this._cards.push(() => {
      const effect = this._recipe.effects[place], report = this._app.stage.report.steps[place] || {};
      const shownAt = controls.filter(control => control.refresh());
      const isInSight = shownAt.some(control => !control.element.closest("details:not([open])"));
      name.textContent = this._name(effect);
      const selected = [effect, ...this._entries(effect, "objects")].flatMap(this._selected);
      summary.textContent = [...new Set(selected)].join(", ");
      mute.setAttribute("aria-pressed", this._recipe.state.muted.includes(place));
      solo.setAttribute("aria-pressed", this._recipe.state.solo === place);
      card.classList.toggle("is-muted", this._recipe.unheard.includes(place));
      card.classList.toggle("has-problem", Boolean(report.problem) && !report.awaitsSelection);
      problem.textContent = isInSight || report.awaitsSelection ? "" : report.problem || "";
      note.textContent = this._notes(report).join("\n");
    });
    return card;
  }

  _notes({awaitsSelection, unknown = [], notes = []}) {
    const how = this._app.stage.survey.things.length > 0 ? "Click an object in the picture, or find it by name."
        : "This frame has no IDs, so give it a mask.";
    return [...awaitsSelection ? [`Nothing is selected. ${how}`] : [],
            ...unknown.length > 0 ? [`Nothing here is named ${unknown.join(" or ")}. ${how}`] : [], ...notes];
  }

  /** The params that an effect has because its files declare them. */
  _declared(place) {
    return (this._app.stage.report.steps[place] || {}).params || [];
  }

  _body(place, type, controls) {
    const table = ["effect", place], effect = this._recipe.effects[place];
    const row = (param, holder) => {
      const control = new (param.control === "list" ? ListControl : Control)(this._app, param, holder);
      const canStyle = param.name === "select" && holder === table && type.objects.some(({group}) => group);
      if (canStyle) control.onStyle = name => this._style(place, type, name);
      controls.push(control);
      return control.element;
    };
    const own = type.params.filter(param => param.group === type.params[0].group), fewest = 3;
    const main = own.some(param => param.common) ? own.filter(param => param.common) : own.slice(0, fewest);
    const first = [...type.params.filter(param => ["select", "exclude"].includes(param.name)), ...main,
                   ...this._declared(place).filter(param => param.common)];
    const all = [...this._declared(place), ...type.params];
    const set = all.filter(param => !first.includes(param) && (param.name in effect || param.name === "mix"));
    const rest = all.filter(param => !first.includes(param) && !set.includes(param));
    const heading = (param, i) => i > 0 && param.group !== rest[i - 1].group && make("h3", {}, param.group);
    const more = make("details", {open: this._showsMore, ontoggle: () => { this._showsMore = more.open; }},
                      make("summary", {id: `effect.${place}:more`}, `${rest.length} more`),
                      ...rest.flatMap((param, i) => [heading(param, i), row(param, table)]));
    return make("div", {className: "body"}, ...[...first, ...set].map(param => row(param, table)),
                ...this._list(place, "objects", type.objects, row), ...this._list(place, "lines", type.lines, row),
                more);
  }

  _list(place, list, params, row) {
    const path = ["effect", place, list], entries = this._entries(this._recipe.effects[place], list);
    const addLine = () => this._append(path, () => [{op: "append", path, value: {}}]);
    const adder = list === "lines" && params.length > 0 &&
        make("button", {className: "add-line", id: `${path.join(".")}:add`, onclick: addLine,
                        "data-help": "Each set of lines has its own sources and pen."}, "+ Set of lines");
    return [entries.length > 0 && make("h3", {}, list === "lines" ? "Sets of lines" : "Styles"),
            ...entries.map((entry, index) => this._entryCard([...path, index], params, row)), adder];
  }

  _entryCard(path, params, row) {
    const isOpen = String(this._entry) === String(path.slice(2)), name = make("b"), summary = make("span");
    const toggle = () => {
      this._entry = isOpen ? null : path.slice(2);
      this.refresh();
    };
    const remove = () => this._recipe.change(tree => {
      this._entry = null;
      return [{op: "erase", path: valueAt(tree, path.slice(0, 3)).length > 1 ? path : path.slice(0, 3)}];
    });
    this._cards.push(() => {
      const entry = valueAt(this._recipe.tree, path), named = ["select", "mask", "sources"];
      name.textContent = named.flatMap(key => listOf(entry[key])).join(", ") || "default";
      summary.textContent = Object.entries(entry).filter(([key]) => !named.includes(key))
          .map(([key, value]) => `${key} ${isTable(value) ? "\u25c6" : value}`).join(", ");
    });
    const isRare = param => path[2] === "objects" && !param.group && param.name !== "select" &&
        !(param.name in valueAt(this._recipe.tree, path));
    return make("div", {className: "entry"},
                make("div", {className: "head"},
                     make("button", {className: "title", id: `${path.join(".")}:title`, "aria-expanded": isOpen,
                                     onclick: toggle}, name, summary),
                     iconButton("delete", "\u00d7", "Remove", remove)),
                isOpen && make("div", {className: "body"},
                               ...params.filter(param => !isRare(param)).map(param => row(param, path))));
  }

  // Opens the new entry.
  _append(path, edits) {
    return this._recipe.change(tree => {
      this._entry = [path[2], this._entries(tree.effect[path[1]], path[2]).length];
      return edits(tree.effect[path[1]]);
    });
  }

  // An effect that was on everything must stay so once it has an entry.
  _style(place, type, name) {
    const path = ["effect", place, "objects"], entries = this._entries(this._recipe.effects[place], "objects");
    const known = entries.findIndex(entry => String(entry.select) === name);
    if (known >= 0) {
      this._entry = ["objects", known];
      return this.refresh();
    }
    this._append(path, effect => {
      const isOnAll = !type.needsSelection && this._selected(effect).length === 0 && entries.length === 0;
      return [...isOnAll ? [{op: "set", path: ["effect", place, "select"], value: "*"}] : [],
              {op: "append", path, value: {select: name}}];
    });
  }
}
