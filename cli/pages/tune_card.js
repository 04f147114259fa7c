/* global controlFor, make, iconButton, valueAt, listOf, isTable, entriesOf, nameOf, inWords */
/* global setText, describeSelection, describeTable */
/* exported Card */
"use strict";

/** One effect in the panel: its head, and its controls if it is the current one. */
class Card {
  constructor(app, place) {
    this._app = app;
    this._stack = app.stack;
    this._place = place;
    this._table = ["effect", place];
    this._type = app.stack.typeOf(this._effect);
    this._controls = [];
    this._updates = [];
    this._problem = make("p", {className: "problem", role: "alert"});
    this._note = make("p", {className: "note"});
    const isCurrent = place === app.recipe.state.current;
    this.element = make("section", {className: `card${isCurrent ? " is-current" : ""}`}, this._head(isCurrent),
                        this._problem, this._note, isCurrent && this._type && this._body());
  }

  refresh() {
    const report = this._app.stage.report.steps[this._place] || {};
    const shownAt = this._controls.filter(control => control.refresh());
    const isInSight = shownAt.some(control => !control.element.closest("details:not([open])"));
    for (const update of this._updates) update();
    this.element.classList.toggle("is-muted", this._app.recipe.unheard.includes(this._place));
    this.element.classList.toggle("has-problem", Boolean(report.problem) && !report.awaitsSelection);
    setText(this._problem, isInSight || report.awaitsSelection ? "" : this._app.words(report.problem));
    setText(this._note, this._notes(report).join("\n"));
  }

  get _effect() {
    return this._app.recipe.effects[this._place];
  }

  _notes({awaitsSelection, unknown = [], notes = []}) {
    const ways = inWords([...this._type ? this._type.insteadOfSelection : [], "mask"].map(key => `a ${key}`), "or");
    const how = this._app.stage.survey.things.length > 0 ? "Click an object in the picture, or find it by name."
        : `This frame has no IDs, so give it ${ways}.`;
    return [...awaitsSelection ? [`Nothing is selected. ${how}`] : [],
            ...unknown.length > 0 ? [`Nothing here is named ${unknown.join(" or ")}. ${how}`] : [],
            ...notes.map(this._app.words)];
  }

  // The head of an effect or of an entry. describe() gives its name and its summary.
  _headOf(path, count, {isOpen, help, choose, describe}, ...more) {
    const place = path[path.length - 1], [name, summary] = [make("b"), make("span")];
    const icon = (kind, sign, title, action, disabled = false) =>
      iconButton(kind, sign, title, action, {id: `${path.join(".")}:${kind}`, disabled});
    const title = make("button", {className: "title", id: `${path.join(".")}:title`, "aria-expanded": isOpen,
                                  "data-help": help, onclick: choose}, name, summary);
    this._updates.push(() => {
      [name.textContent, summary.textContent] = describe();
      title.title = summary.textContent;
    });
    const head = make("div", {className: "head"}, title, ...more,
                      icon("up", "\u2191", "Earlier (Alt+Up)", () => this._stack.move(path, -1), place === 0),
                      icon("down", "\u2193", "Later (Alt+Down)", () => this._stack.move(path, 1), place === count - 1),
                      icon("delete", "\u00d7", "Remove (Delete)", () => this._stack.remove(path)));
    return Object.assign(head, {path});
  }

  _head(isOpen) {
    const place = this._place, {recipe} = this._app;
    const mute = iconButton("mute", "M", "Mute (M)", () => this._stack.toggleMute(place), {id: `effect.${place}:mute`});
    const solo = iconButton("solo", "S", "Solo (S)", () => this._stack.toggleSolo(place), {id: `effect.${place}:solo`});
    this._updates.push(() => {
      mute.setAttribute("aria-pressed", recipe.state.muted.includes(place));
      solo.setAttribute("aria-pressed", recipe.state.solo === place);
    });
    const describe = () => [nameOf(this._effect), describeSelection(this._effect, this._type)];
    const help = this._type ? this._type.summary : "", choose = () => this._stack.choose(place);
    return this._headOf(this._table, recipe.effects.length, {isOpen, help, choose, describe}, mute, solo);
  }

  _row(param, table) {
    const control = controlFor(this._app, param, table);
    if (param.name === "select" && table === this._table && this._type.hasStyles)
      control.onStyle = name => this._stack.style(name);
    this._controls.push(control);
    return control.element;
  }

  // The params that are common or set, and then the rest, folded away under their headings.
  _rows(params, table, isFirst) {
    const written = valueAt(this._app.recipe.tree, table), id = `${table.join(".")}:more`;
    const isSet = param =>
      !isFirst(param) && param.name !== "restyle" && valueAt(written, param.name.split(".")) !== undefined;
    const rest = params.filter(param => !isFirst(param) && !isSet(param)), {unfolded} = this._stack;
    const groups = [...new Set(rest.map(param => param.group))];
    const more = make("details", {open: unfolded.has(id), ontoggle: () => unfolded[more.open ? "add" : "delete"](id)},
                      make("summary", {id}, `${rest.length} more`),
                      ...groups.flatMap((group, i) => [i > 0 && make("h3", {}, group), ...rest
                          .filter(param => param.group === group).map(param => this._row(param, table))]));
    const rows = [...params.filter(isFirst), ...params.filter(isSet)].map(param => this._row(param, table));
    return {rows, more: rest.length > 0 && more};
  }

  _body() {
    const {params} = this._type, declared = this._stack.declared(this._place), fewest = 3;
    const own = params.filter(param => param.group === params[0].group);
    const named = name => params.filter(param => param.name === name);
    const main = own.some(param => param.common) ? own.filter(param => param.common) : own.slice(0, fewest);
    const scale = entriesOf(this._effect, "lines").length > 0 ? named("width-scale") : [];
    const first = new Set([...named("select"), ...named("exclude"), ...main.slice(0, 1), ...scale, ...main,
                           ...declared.filter(param => param.common), ...named("mix")]);
    const ordered = [...new Set([...first, ...declared, ...params])];
    const {rows, more} = this._rows(ordered, this._table, param => first.has(param));
    return make("div", {className: "body"}, ...rows, more,
                ...this._list("lines", "Sets of lines", "+ Set of lines", () => this._stack.addLines(),
                              "Draw some kinds of line, such as creases, with a pen of their own."),
                ...this._list("objects", "Styles", "+ Style", () => this._stack.style(),
                              "Give some objects a look of their own. Lower styles override higher ones."));
  }

  _list(list, heading, label, add, help) {
    const entries = entriesOf(this._effect, list), path = [...this._table, list];
    const canAdd = list === "lines" ? this._type.lines.length > 0 : this._type.hasStyles;
    return [entries.length > 0 && make("h3", {}, heading),
            ...entries.map((entry, i) => this._entry([...path, i], entries.length, help)),
            canAdd && make("button", {className: "adder", id: `${path.join(".")}:add`,
                                       onclick: add, title: help, "data-help": help}, label)];
  }

  _entry(path, count, help) {
    const isOpen = String(this._stack.entry) === String(path.slice(2)), isStyle = path[2] === "objects";
    const describe = () => {
      const entry = valueAt(this._app.recipe.tree, path);
      const naming = ["select", "exclude", "invert", "mask", "sources", "restyle"];
      const name = isStyle ? describeTable(entry) || "click an object" : listOf(entry.sources).join(", ") || "default";
      return [`${path[3] + 1}. ${name}`, Object.entries(entry).filter(([key]) => !naming.includes(key))
          .map(([key, value]) => `${key} ${isTable(value) ? "\u25c6" : value}`).join(", ")];
    };
    const choose = () => this._stack.open(isOpen ? null : path.slice(2));
    const head = this._headOf(path, count, {isOpen, help, choose, describe});
    if (!isOpen) return make("div", {className: "entry"}, head);
    const params = this._type[path[2]], own = params.filter(param => param.group === "Options"), few = 3;
    const isFirst = param => param.common || param.name === "sources" || (own.includes(param) && own.length <= few);
    const {rows, more} = this._rows(params, path, isFirst);
    return make("div", {className: "entry"}, head, make("div", {className: "body"}, ...rows, more));
  }
}
