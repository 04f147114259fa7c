/* global Control, make, iconButton, listOf, typedText, addToList, takeFromList, selectorFor */
/* exported controlFor */
"use strict";

/** A key that takes a list, as chips. If it takes objects, its field searches the frame's names. */
class ListControl extends Control {
  build() {
    this._findsNames = this.param.placeholder === "WHAT";
    this._chips = make("div", {className: "chips"});
    this._found = make("div", {className: "found", tabIndex: -1});
    this._search = make("input", {type: "text", id: this.id, spellcheck: false, autocomplete: "off",
                                  placeholder: this._findsNames ? "Find\u2026" : "Add\u2026"});
    this._search.oninput = this._search.onclick = () => this._showFound();
    this._search.onkeydown = event => {
      if (event.key === "Enter") this._addTyped();
      if (event.key !== "ArrowDown") return;
      event.preventDefault();
      if (!this._found.firstChild) this._showFound();
      if (this._found.firstChild) this._found.querySelector("button").focus();
    };
    this.element.append(this._found);
    this.element.addEventListener("keydown", ({key, target}) => {
      const isFirst = this._found.firstChild && this._found.firstChild.contains(target);
      if (this._found.contains(target) && (key === "Escape" || (key === "ArrowUp" && isFirst))) this._search.focus();
      if (key !== "Escape") return;
      this._found.replaceChildren();
      this._search.value = "";
    });
    this.element.addEventListener("focusout", event => {
      if (!this.element.contains(event.relatedTarget)) this._closeSoon();
    });
    this._updates.push(() => this._showChips());
    return [this._chips, this._search];
  }

  /** Set by the panel where an object can have a style of its own. */
  set onStyle(style) {
    this._onStyle = style;
  }

  // Not under a button that is down, as what lies below the list would move from under the pointer.
  _closeSoon() {
    const close = () => this.element.contains(document.activeElement) || this._found.replaceChildren();
    if (document.querySelector(":active")) window.addEventListener("click", () => setTimeout(close), {once: true});
    else setTimeout(close);
  }

  _showChips() {
    const names = listOf(this.written), unknown = this.report.unknown || [], shown = JSON.stringify([names, unknown]);
    if (shown === this._shown) return;
    this._shown = shown;
    this._chips.replaceChildren(...names.map(name => make(
        "span", {className: `chip${unknown.includes(name) ? " is-unknown" : ""}`}, make("span", {title: name}, name),
        this._onStyle && iconButton("style", "\u270e", `Give ${name} a style of its own`, () => this._onStyle(name)),
        iconButton("remove", "\u00d7", `Remove ${name}`, () => {
          this._search.focus();
          this.app.recipe.change(tree => takeFromList(tree, this.path, name), {keeps: this.path});
        }))));
  }

  // Exact names first.
  _matches() {
    const typed = typedText(this._search).toLowerCase(), isExact = thing => thing.name.toLowerCase() === typed;
    const things = this._findsNames ? this.app.stage.survey.things : [];
    const layers = [...new Set(things.map(thing => thing.layer))];
    return things.filter(thing => thing.name.toLowerCase().includes(typed)).sort((a, b) =>
      isExact(b) - isExact(a) || layers.indexOf(a.layer) - layers.indexOf(b.layer) || (a.name < b.name ? -1 : 1));
  }

  _showFound() {
    const mostShown = 100, row = thing => make(
        "div", {},
        make("button", {className: "title", onclick: () => this._add(this._selector(thing))},
             make("b", {}, thing.name), make("span", {}, thing.layer)),
        this._onStyle &&
            make("button", {className: "style", onclick: () => this._onStyle(this._selector(thing))}, "Style"));
    this._found.replaceChildren(...this._matches().slice(0, mostShown).map(row));
  }

  // What matches no name, such as a wildcard, goes in as it is.
  _addTyped() {
    const typed = typedText(this._search), [first] = this._matches();
    if (typed === "") return this._showFound();
    if (first && !(/^[\d,-]+$/.test(typed) && first.name !== typed)) return this._add(this._selector(first));
    this._add(typed);
  }

  _selector(thing) {
    return selectorFor(thing, this.app.recipe.effects[this.path[1]]);
  }

  _add(text) {
    this._search.value = "";
    this._search.focus();
    this._found.replaceChildren();
    this.app.recipe.change(tree => addToList(tree, this.path, text));
  }
}

const controlFor = (app, param, table) => new (param.control === "list" ? ListControl : Control)(app, param, table);
