/* global ask, make, iconButton, valueAt, listOf, setText, typedText, keyedFrames, removeKeyEdits, overridesOf */
/* exported Control */
"use strict";

/** A text with its long numbers cut to that many digits. */
const rounded = (text, digits) =>
  text.replace(/-?\d+\.\d{5,}(e-?\d+)?/g, long => Number(Number(long).toPrecision(digits)));

/** Where a slider runs, and how its position and its value turn into each other. */
function sliderScale({valid, useful: [low, high] = valid, control, initial}) {
  const isBare = String(valid) === String([low, high]), widestLinear = 1000, stepsWanted = 100;
  if (control !== "whole" && low > 0 && high / low > widestLinear) {
    const [min, max] = (isBare ? [Math.max(low, 1e-4), Math.min(high, 1e4)] : [low, high]).map(Math.log10);
    return {min, max, step: 0.02, place: Math.log10,
            value: place => Math.min(Math.max(Number((10 ** place).toPrecision(3)), low), high)};
  }
  const reach = isBare && high - low > widestLinear ? Math.max(4 * Math.abs(parseFloat(initial) || 0), 10) : Infinity;
  const [min, max] = [Math.max(low, -reach), Math.min(high, reach)];
  const step = control === "whole" ? 1 : 10 ** Math.floor(Math.log10((max - min) / stepsWanted));
  const tidy = number => Number(number.toPrecision(12));
  return {min: tidy(Math.ceil(tidy(min / step)) * step), max, step: tidy(step), place: tidy, value: tidy};
}

/** A colour's text as {hex, opacity}. Numbers are working values, which may be linear. */
function swatchOf(text, isLinear) {
  const digits = text.trim().slice(1), twoDigits = level => Math.round(255 * level).toString(16).padStart(2, "0");
  if (text.trim().startsWith("#")) {
    const long = digits.length === 3 ? digits.replace(/./g, "$&$&") : digits;
    return {hex: /^[0-9a-f]{6}/i.test(long) ? `#${long.slice(0, 6)}` : "#000000", opacity: long.slice(6)};
  }
  const [r, g, b, opacity = 1] = text.split(",").map(part => Math.min(Math.max(Number(part) || 0, 0), 1));
  const encode = v => !isLinear ? v : v <= 0.0031308 ? 12.92 * v : 1.055 * v ** (1 / 2.4) - 0.055;
  return {hex: `#${[r, g, b].map(v => twoDigits(encode(v || 0))).join("")}`,
          opacity: opacity < 1 ? twoDigits(opacity) : ""};
}

/** One row of the panel: a Param, bound to one key of an effect, of one of its entries, or of [passes]. */
class Control {
  /** `table` is the path of what holds the key. `app` has the recipe, the timeline, the stage and the stack. */
  constructor(app, param, table) {
    this.app = app;
    this.param = param;
    this.path = [...table, ...param.name.split(".")];
    this.id = this.path.join(".");
    /** As limn's messages name it, such as objects.2.width. */
    this.key = this.path.slice(2).map(step => typeof step === "number" ? step + 1 : step).join(".");
    this._updates = [];
    this._inputs = make("div", {className: "inputs"});
    this._problem = make("p", {className: "problem", role: "alert"});
    this._why = make("p", {className: "why"});
    const canKey = ["number", "whole", "numbers", "color"].includes(param.control) && app.timeline.isSequence &&
        table[0] === "effect";
    this._keyButton = canKey && iconButton("key", "", `Set or remove a key of ${param.name} on this frame (K)`,
                                           () => this._toggleKey(), {id: `${this.id}:key`});
    const reset = iconButton("reset", "\u21ba", `Reset ${param.name}${canKey ? ", with any keys" : ""}`, () => {
      this.element.querySelector(".inputs > input, select, .inputs > button").focus();
      this.set(undefined);
    });
    this.element = make("div", {className: `control control-${param.control}`},
                        make("label", {htmlFor: this.id}, param.name), this._inputs,
                        make("div", {className: "ends"}, this._keyButton, reset), this._why, this._problem);
    // A change sets the key of the current frame, so that must stand still.
    for (const kind of ["pointerdown", "input"])
      this.element.addEventListener(kind, () => keyedFrames(this.written).size > 0 && app.timeline.pause(), true);
    this.element.classList.toggle("selects", ["select", "exclude", "invert", "mask"].includes(param.name));
    const range = param.valid ? ` From ${param.valid[0]} to ${param.valid[1]}.` : "";
    this.element.dataset.help = `${param.name}: ${app.words(param.help)}${range}`;
    this._inputs.append(...this.build());
  }

  /** The inputs. The one that the label names has this.id. */
  build() {
    switch (this.param.control) {
      case "switch": return [this._checkbox()];
      case "choice": return [this._menu()];
      case "choices": return [this._defaultToggle(), ...this.param.choices.map(choice => this._toggle(choice))];
      case "color": return [this._swatch(), this._field()];
      case "number": case "whole": return [this._slider(0, 1), this._field()];
      case "numbers": return [...this._sliders(), this._field()];
      default: return [this._field()];
    }
  }

  /** What the recipe has for it: undefined, a value, or a table of keys. */
  get written() {
    return valueAt(this.app.recipe.tree, this.path);
  }

  get report() {
    return this.app.stage.report.steps[this.path[1]] || {};
  }

  /** Returns whether the effect's problem is about this key, and so is shown here. */
  refresh() {
    const written = this.written, frames = keyedFrames(written), problem = this.report.problem || "";
    this.element.classList.toggle("is-set", written !== undefined);
    this.element.classList.toggle("is-auto", written === undefined && this._defaultText() === "");
    this.element.classList.toggle("is-keyed", frames.size > 0);
    if (this._keyButton) {
      this._keyButton.textContent = frames.has(this.app.timeline.frame) ? "\u25c6" : "\u25c7";
      this._keyButton.disabled = frames.size === 0 && this._text() === "";
    }
    for (const update of this._updates) update();
    const isItsOwn = problem.startsWith(`${this.key}:`) || problem.startsWith(`${this.key} at frame`);
    setText(this._problem, isItsOwn ? this.app.words(problem.slice(this.key.length).replace(/^:? /, "")) : "");
    this._showWhy();
    return isItsOwn;
  }

  /** On a keyed value, sets the key of the current frame. Undefined takes the value out of the recipe, keys and all. */
  set(value, gesture = null) {
    const frame = this.app.timeline.frame;
    return this._change(tree => {
      if (value === undefined) return valueAt(tree, this.path) === undefined ? [] : [{op: "erase", path: this.path}];
      const frames = keyedFrames(valueAt(tree, this.path));
      const path = frames.size > 0 ? [...this.path, frames.get(frame) || String(frame)] : this.path;
      return [{op: "set", path, value}];
    }, gesture);
  }

  // The trial remembers how often the picture had changed before this gesture.
  _change(plan, gesture = null) {
    if (!gesture || !this._trial || this._trial.gesture !== gesture)
      this._trial = {gesture, before: this.app.stage.changes};
    const trial = this._trial;
    return this.app.recipe.change(plan, {gesture, keeps: this.path}).then(() => {
      trial.text = this.app.recipe.state.text;
      if (this.element.isConnected && !this.app.recipe.isBehind) this._showWhy();
    });
  }

  // Why moving it does nothing.
  _showWhy() {
    const {recipe, stack, stage, flags} = this.app, effect = this.path[0] === "effect" && recipe.effects[this.path[1]];
    const isIdle = this._trial && this.written !== undefined && stage.isShowing(this._trial.text) &&
        stage.changes === this._trial.before;
    const why = (effect ? overridesOf(effect, stack.typeOf(effect), this.path)
        : flags.includes(this.param.name) && {text: "Overridden on the command line.", links: [], isWhole: true}) ||
        {text: isIdle ? "That changed no pixel of this frame." : "", links: []};
    if (JSON.stringify(why) === this._shownWhy) return;
    this._shownWhy = JSON.stringify(why);
    this.element.classList.toggle("is-overridden", Boolean(why.isWhole));
    const link = ({text, path}) => make("button", {onclick: () => stack.lead(path)}, text);
    this._why.replaceChildren(why.text, ...why.links.map(link));
    this._why.hidden = why.text === "";
  }

  // What it is on this frame, if the recipe says.
  _ownText(path = this.path, key = this.key) {
    const written = valueAt(this.app.recipe.tree, path), frames = keyedFrames(written);
    if (frames.size === 0) return listOf(written).join(",");
    if (frames.has(this.app.timeline.frame)) return String(written[frames.get(this.app.timeline.frame)]);
    const between = valueAt(this.app.stage.report.keys, [path[1], key]) || "";
    return rounded(between, 4);
  }

  // What it is if the recipe does not say. An entry takes after its effect.
  _defaultText() {
    const inherits = typeof this.path[3] === "number" && !["select", "mask", "invert"].includes(this.param.name);
    return (inherits && this._ownText([...this.path.slice(0, 2), this.param.name], this.param.name)) ||
        this.param.initial;
  }

  _text() {
    return this._ownText() || this._defaultText();
  }

  // Numbers are written as numbers, and anything else as it was typed, for limn to judge.
  _valueOf(text) {
    const parts = text.split(",").map(part => part.trim() === "" ? NaN : Number(part));
    if (["text", "choice"].includes(this.param.control) || !parts.every(Number.isFinite)) return text;
    return parts.length > 1 ? parts : parts[0];
  }

  // Between keys it asks limn for the value, as the picture of this frame may be late or broken.
  _toggleKey() {
    const {recipe, timeline} = this.app, {frame} = timeline, {path} = this;
    recipe.change(async (tree, {text}) => {
      const written = valueAt(tree, path), frames = keyedFrames(written);
      if (frames.has(frame)) return removeKeyEdits(tree, path, frame);
      if (frames.size === 0 && written !== undefined) return [{op: "set", path, value: {[frame]: written}}];
      const {keys} = await ask("keys", {text, frame}), given = key => valueAt(keys, [path[1], key]);
      const now = frames.size > 0 ? given(this.key) : given(this.param.name) || this._text();
      if (!now) this.app.tell("A key of this effect is wrong, so there is no value here to keep.", true);
      const value = now && this._valueOf(rounded(now, 7));
      if (frames.size === 0) return now ? [{op: "set", path, value: {[frame]: value}}] : [];
      return now ? [{op: "set", path: [...path, String(frame)], value}] : [];
    });
  }

  // Emptying a keyed field takes away this frame's key alone.
  _clear() {
    const {frame} = this.app.timeline;
    if (keyedFrames(this.written).size === 0) return this.set(undefined);
    return this.app.recipe.change(tree => removeKeyEdits(tree, this.path, frame));
  }

  _field() {
    const field = make("input", {type: "text", id: this.id, spellcheck: false, autocomplete: "off"});
    let isTyped = false;
    field.oninput = () => { isTyped = true; };
    field.onblur = () => { isTyped = false; };
    field.onchange = () => {
      isTyped = false;
      if (typedText(field) === "") this._clear();
      else this.set(this._valueOf(typedText(field)));
    };
    this._updates.push(() => {
      if (!isTyped && field.value !== this._ownText()) field.value = this._ownText();
      const hint = this.param.placeholder === "SRC" ? "file, or :layer" : this.param.placeholder;
      field.placeholder = this._defaultText() || (["text", "numbers"].includes(this.param.control) ? hint : "auto");
    });
    return field;
  }

  // Drags on the input are one step of Undo.
  _dragged(input, read) {
    input.oninput = () => this.set(read(), input.id);
    input.onchange = () => {
      if (this._trial) this._trial.gesture = null;
      this.app.recipe.endGesture();
    };
    return input;
  }

  _sliders() {
    const {placeholder} = this.param, count = placeholder.includes("...") ? 0 : placeholder.split(",").length;
    return count > 1 && count <= 3 ? [...Array(count).keys()].map(index => this._slider(index, count)) : [];
  }

  _slider(index, count) {
    const {min, max, step, place, value} = sliderScale(this.param);
    const label = count > 1 ? `${this.param.name} ${this.param.placeholder.split(",")[index]}` : this.param.name;
    const slider = make("input", {type: "range", id: `${this.id}:slider${index}`, min, max, step, "aria-label": label});
    // A pair without a default, such as NEAR,FAR, starts as wide as the sliders go.
    const unset = count === 2 ? [min, max].map(value) : [];
    const numbers = () =>
      [...Array(count).keys()].map(i => Number((this._text() ? this._text().split(",") : unset)[i]) || 0);
    this._updates.push(() => { slider.value = Math.max(place(numbers()[index]) || 0, min); });
    return this._dragged(slider, () => {
      const all = numbers();
      all[index] = value(Number(slider.value));
      return count > 1 ? all : all[0];
    });
  }

  _swatch() {
    const swatch = make("input", {type: "color", id: `${this.id}:swatch`, "aria-label": this.param.name});
    const now = () => swatchOf(this._text(), this.app.stage.report.linear);
    this._updates.push(() => { swatch.value = now().hex; });
    return this._dragged(swatch, () => swatch.value + now().opacity);
  }

  _checkbox() {
    const box = make("input", {type: "checkbox", id: this.id}), isOn = text => /^(true|on)$/i.test(text);
    box.onchange = () => this.set(box.checked === isOn(this._defaultText()) ? undefined : box.checked);
    this._updates.push(() => { box.checked = isOn(this._text()); });
    return box;
  }

  _menu() {
    const menu = make("select", {id: this.id}, new Option("default", ""),
                      ...this.param.choices.map(choice => new Option(choice, choice)));
    menu.onchange = () => this.set(menu.value || undefined);
    this._updates.push(() => { menu.value = this._ownText().trim().toLowerCase(); });
    return menu;
  }

  _defaultToggle() {
    const button = make("button", {id: `${this.id}:default`, onclick: () => this.set(undefined)}, "default");
    this._updates.push(() => button.setAttribute("aria-pressed", this.written === undefined));
    return button;
  }

  _toggle(choice) {
    const chosen = () => this._ownText().toLowerCase().split(",").map(part => part.trim()).filter(Boolean);
    const button = make("button", {id: `${this.id}:${choice}`}, choice);
    button.onclick = () => this._change(() => {
      const next = chosen().includes(choice) ? chosen().filter(other => other !== choice) : [...chosen(), choice];
      return [next.length > 0 ? {op: "set", path: this.path, value: next.join(",")} : {op: "erase", path: this.path}];
    });
    this._updates.push(() => button.setAttribute("aria-pressed", chosen().includes(choice)));
    return button;
  }
}
