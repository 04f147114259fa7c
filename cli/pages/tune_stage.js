/* global Viewer, Latest, ask, byId, make, setText */
/* exported Stage */
"use strict";

/** Changes the pixels in place. core/tune/patch.h has the format. */
function patched(pixels, patch = new Uint8ClampedArray()) {
  const numbers = new DataView(patch.buffer, patch.byteOffset);
  for (let at = 0; at < patch.length;) {
    const offset = numbers.getUint32(at, true), end = at + 8 + numbers.getUint32(at + 4, true);
    pixels.set(patch.subarray(at + 8, end), offset);
    at = end;
  }
  return pixels;
}

/** Keeps the picture in step with the draft and the frame. */
class Stage {
  /** `app` has the recipe, the timeline and the picker. onReport() follows each drawing. */
  constructor(app, onReport) {
    this.changes = 0;  // How often the result's pixels have changed.
    this.report = {steps: [], keys: []};  // About the last drawing, or the last try at one.
    this.survey = {passes: ["plate"], things: [], unfit: {}};
    this.viewer = new Viewer(byId("viewer"), {
      describe: (x, y) => this._describe(x, y), pick: (x, y, event) => this._pick(x, y, event)});
    this.viewer.setMode("front");
    this.pictures = {result: null, plate: null, pass: null, overlay: null};  // Or {image, key, box, pixels, serial}.
    this._app = app;
    this._recipe = app.recipe;
    this._timeline = app.timeline;
    this._onReport = onReport;
    this._isMarking = true;
    this._drawer = new Latest(() => this._draw());
    this._surveyor = new Latest(() => this._survey());
    this._asked = this._surveyed = null;
    byId("pass").onchange = () => this.redraw();
    byId("wipe").onclick = () => this.toggleWipe();
    byId("overlay").onclick = () => this.toggleOverlay();
    this._fillMenus();
  }

  get view() {
    return {text: this._recipe.state.text, frame: this._timeline.frame, muted: this._recipe.unheard};
  }

  /** Whether the picture is a good one of that text. */
  isShowing(text) {
    return text === this._shownText;
  }

  /** Draws, unless nothing that the picture depends on has changed. */
  update() {
    return this._wanted() === this._asked ? Promise.resolve() : this.redraw();
  }

  redraw() {
    return this._drawer.run();
  }

  toggleWipe() {
    this._wipes = !this._wipes;
    byId("wipe").setAttribute("aria-pressed", this._wipes);
    this.viewer.setMode(this._wipes ? "wipe" : "front");
    this.redraw();
  }

  toggleOverlay() {
    this._isMarking = !this._isMarking;
    this._isJudging = false;
    byId("overlay").setAttribute("aria-pressed", this._isMarking);
    this.redraw();
  }

  /** The overlay steps aside while a value is being judged. */
  setJudging(isJudging) {
    this._isJudging = isJudging;
    this._showOverlay();
  }

  nextPass(by) {
    const menu = byId("pass");
    menu.selectedIndex = (menu.selectedIndex + by + menu.length) % menu.length;
    this.redraw();
  }

  _wanted() {
    return JSON.stringify([this.view, this._app.picker.whose]);
  }

  async _draw() {
    const {view} = this, {whose} = this._app.picker, pass = byId("pass").value;
    this._asked = this._wanted();
    const report = await ask("picture", {...view, held: this.pictures.result && this.pictures.result.serial});
    const key = JSON.stringify([view.frame, report.stamp, report.options]);
    if (report.isOffline) return;
    if (report.serial && (report.pixels || !report.isPatch)) this.changes += 1;
    if (report.serial) this._keep("result", report, key);
    // The plate can wait while the hand moves, unless it is in sight.
    const isAtRest = !this._drawer.isStale && !this._timeline.isPlaying;
    if (report.box && pass !== "result") await this._fetch("pass", {...view, pass}, key + pass);
    if (report.box && (this._wipes || isAtRest || !this.pictures.result))
      await this._fetch("plate", {...view, pass: "plate"}, key);
    await this._fetchOverlay(view, report.box && !this._timeline.isPlaying && whose, key);
    this.report = {steps: [], keys: [], ...report, pixels: null};
    this._show(view, pass, key);
    if (report.box && isAtRest && key !== this._surveyed) {
      this._surveyed = key;
      this._surveyor.run();
    }
    this._onReport();
  }

  // It is asked for only when a key that selects has changed.
  async _fetchOverlay(view, whose, frameKey) {
    const selecting = /^(\d*|select|exclude|invert|mask|cryptomatte|objects|restyle)$/;
    const selection = whose &&
        JSON.stringify(this._recipe.effects[whose.step], (name, value) => selecting.test(name) ? value : undefined);
    const key = this._isMarking && whose && JSON.stringify([frameKey, whose, selection]);
    if (key === this._overlayKey) return;
    this._overlayKey = key;
    if (key) await this._fetch("overlay", {...view, whose}, key);
    else this.pictures.overlay = null;
  }

  _showOverlay() {
    const overlay = this._isJudging ? null : this.pictures.overlay;
    byId("stripes").hidden = !overlay;
    if (overlay !== this._overlay) this.viewer.setOverlay(this._overlay = overlay);
  }

  async _fetch(slot, request, key) {
    if (this.pictures[slot] && this.pictures[slot].key === key) return;
    const answer = await ask("picture", request);
    if (answer.pixels) this._keep(slot, answer, key);
    else this.pictures[slot] = null;
  }

  _keep(slot, answer, key) {
    const old = this.pictures[slot], {box, serial} = answer, image = old ? old.image : make("canvas");
    const pixels = answer.isPatch ? patched(old.pixels, answer.pixels) : answer.pixels;
    if (image.width !== box.width || image.height !== box.height) [image.width, image.height] = [box.width, box.height];
    image.getContext("2d").putImageData(new ImageData(pixels, box.width), 0, 0);
    this.pictures[slot] = {image, key, box, pixels, serial};
  }

  _show(view, pass, key) {
    const {result, plate} = this.pictures, report = this.report;
    const isStale = Boolean(report.error) || report.steps.some((step, place) =>
      step.problem && !step.awaitsSelection && !view.muted.includes(place));
    const without = view.muted.length > 0 ? `, without ${view.muted.length} of ${this._recipe.effects.length}` : "";
    const label = isStale ? "Last good picture" : `Result${without}`;
    const front = pass !== "result" && this.pictures.pass ? {...this.pictures.pass, label: pass}
        : result && {...result, label};
    const back = plate && (isStale || plate.key === key) ? {...plate, label: "Plate"} : null;
    if (front || back) this.viewer.setFrame((front || back).box);
    this.viewer.setPictures(front, back);
    this._showOverlay();
    this._shownText = isStale ? null : view.text;
    const error = this._app.words(report.error);
    setText(byId("frame-problem"),
            this._recipe.tree || !error ? error : `The recipe has a fault, which Text can mend: ${error}`);
    byId("frame-problem").className = report.isAwaited ? "note" : "problem";
    setText(byId("text-problem"), report.run ? "" : error);
    setText(byId("frame-notes"), (report.notes || []).map(this._app.words).join("\n"));
    if (report.run && report.run !== byId("run").textContent) byId("run").textContent = report.run;
  }

  async _survey() {
    const answer = await ask("survey", this.view);
    if (answer.error) return;
    this.survey = answer;
    this._fillMenus();
    this._onReport();
  }

  _fillMenus() {
    const fill = (menu, names) => {
      if (JSON.stringify(names) === JSON.stringify([...menu.options].map(option => option.value))) return;
      const chosen = menu.value;
      menu.replaceChildren(...names.map(name => new Option(name, name, false, name === chosen)));
    };
    fill(byId("pass"), ["result", ...this.survey.passes]);
    fill(byId("layer"), [...new Set(this.survey.things.map(thing => thing.layer))]);
    byId("layer").parentElement.hidden = this.survey.things.length === 0;
  }

  async _describe(x, y) {
    if (this._timeline.isPlaying) return "";
    const {values = {}, things = []} = await ask("values", {...this.view, x, y});
    const numbers = list => list.map(value => (value === null ? "-" : value.toFixed(3)).padStart(7)).join("");
    return [...Object.entries(values).map(([name, list]) => name.padEnd(8) + numbers(list)),
            ...things.map(thing => `${thing.layer.padEnd(9)} ${thing.name}`)].join("\n");
  }

  _pick(x, y, event) {
    new Latest(async () => {
      const {things = []} = await ask("values", {...this.view, x, y});
      this.setJudging(false);
      await this._app.picker.pick(things, {x, y}, event);
    }).run();
  }
}
