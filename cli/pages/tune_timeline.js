/* global byId, make, nameOf, keyedValues, removeKeyEdits, moveKeyEdits */
/* exported Timeline */
"use strict";

/** The shot's frames, the current one, and a lane of marks for each keyed value. */
class Timeline {
  /** onFrame() gives a promise that is kept when the frame is shown. */
  constructor(recipe, onFrame) {
    this.frames = [];  // On disk. The current frame and the keys need not be among them.
    this._isPlaced = /^#-?\d{1,9}$/.test(location.hash);  // Until then, it waits for the first frame.
    this.frame = this._isPlaced ? Number(location.hash.slice(1)) : 1;
    this.isSequence = this.isPlaying = false;
    this._recipe = recipe;
    this._onFrame = onFrame;
    this._plays = 0;
    this._keyed = [];
    byId("scrub").oninput = event => this._scrubTo(Number(event.target.value));
    byId("frame").onchange = ({target}) =>
      this.goTo(/^\s*-?\d{1,9}\s*$/.test(target.value) ? Number(target.value) : this.frame);
    byId("play").onclick = () => this.togglePlay();
  }

  /** Returns whether the picture must be asked for again. */
  setFrames(frames, isSequence) {
    if (String(frames) === String(this.frames) && isSequence === this.isSequence) return false;
    const before = this.frame, wasThere = this.frames.includes(before);
    if (frames.length > 0 && !(this._isPlaced && isSequence)) this.frame = frames[0];
    this._isPlaced = this._isPlaced || frames.length > 0;
    this.frames = frames;
    this.isSequence = isSequence;
    this.refresh();
    if (this.frame !== before) this._showFrame();
    return this.frame !== before || wasThere !== frames.includes(before);
  }

  goTo(frame) {
    this.frame = frame;
    this._isPlaced = true;
    this.refresh();
    this._showFrame();
    return this._onFrame();
  }

  /** To the next frame on disk, or the one before; round at the ends. */
  step(by) {
    const frames = by > 0 ? this.frames : [...this.frames].reverse();
    const [next = this.frame] = [...frames.filter(frame => (frame - this.frame) * by > 0), ...frames];
    return this.goTo(next);
  }

  /** Every frame is shown, at up to 24 a second. */
  async togglePlay() {
    const play = ++this._plays, millisecondsEach = 1000 / 24;
    this.isPlaying = this.isSequence && !this.isPlaying;
    byId("play").textContent = this.isPlaying ? "Pause" : "Play";
    byId("play").setAttribute("aria-pressed", this.isPlaying);
    if (!this.isPlaying) this.goTo(this.frame);
    while (this.isPlaying && play === this._plays)
      await Promise.all([this.step(1), new Promise(done => setTimeout(done, millisecondsEach))]);
  }

  pause() {
    if (this.isPlaying) this.togglePlay();
  }

  /** Follows the recipe's keys. */
  refresh() {
    const {effects} = this._recipe, scrub = byId("scrub");
    this._keyed = keyedValues(effects, ["effect"]);
    const stops = [this.frame, ...this._stops()];
    [this._first, this._last] = [Math.min, Math.max].map(pick => stops.reduce((a, b) => pick(a, b)));
    byId("timeline").hidden = !this.isSequence;
    Object.assign(scrub, {min: this._first, max: this._last, value: this.frame});
    const [first = 0, last = first] = [this.frames[0], this.frames[this.frames.length - 1]];
    Object.assign(byId("on-disk").style, {left: this._percent(first), right: `calc(100% - ${this._percent(last)})`});
    byId("on-disk").hidden = this.frames.length === 0;
    if (!byId("frame").value) this._showFrame();
    const shape = JSON.stringify([this._keyed, this._first, this._last, effects.map(nameOf)]);
    if (shape !== this._shape) this._buildLanes();
    this._shape = shape;
    for (const mark of byId("marks").querySelectorAll(".mark"))
      mark.classList.toggle("is-now", Number(mark.dataset.frame) === this.frame);
  }

  _stops() {
    return [...this.frames, ...this._keyed.flatMap(({frames}) => frames)];
  }

  // In a gap, it goes on to the next frame or key that way.
  _scrubTo(wanted) {
    const way = Math.sign(wanted - this.frame), beyond = frame => (frame - this.frame) * way > 0;
    const distance = frame => Math.abs(frame - wanted), stops = this._stops().filter(beyond);
    const isInGap = wanted > this.frames[0] && wanted < this.frames[this.frames.length - 1] && stops.length > 0;
    return this.goTo(isInGap ? stops.reduce((a, b) => distance(b) < distance(a) ? b : a) : wanted);
  }

  _percent(frame) {
    return `${100 * (frame - this._first) / Math.max(this._last - this._first, 1)}%`;
  }

  _buildLanes() {
    const focused = byId("marks").contains(document.activeElement) && (this._focusNext || document.activeElement.id);
    byId("marks").replaceChildren(...this._keyed.map(({path, frames}) => {
      const steps = path.slice(2).map(step => typeof step === "number" ? step + 1 : step);
      const name = [nameOf(this._recipe.effects[path[1]]), ...steps].join(" ");
      return make("div", {className: "lane"}, make("span", {}, name),
                  ...frames.map(frame => this._mark(path, name, frame)));
    }));
    if (focused) (byId(focused) || byId("scrub")).focus();
    this._focusNext = null;
  }

  _mark(path, name, frame) {
    const idAt = at => `${path.join(".")}:${at}`, title = `${name} at frame ${frame}. Drag it, or press Delete.`;
    const mark = make("button", {className: "mark", id: idAt(frame), title, "aria-label": title, "data-frame": frame});
    const move = to => this._recipe.change(tree => {
      const edits = moveKeyEdits(tree, path, frame, to);
      this._focusNext = edits.length > 0 && idAt(to);
      return edits;
    });
    let start = null, reached = frame;
    mark.style.left = this._percent(frame);
    mark.onpointerdown = event => {
      this.pause();
      mark.setPointerCapture(event.pointerId);
      [start, reached] = [event.clientX, frame];
    };
    mark.onpointermove = ({clientX}) => {
      const clickSlop = 4, framesAPixel = Math.max(this._last - this._first, 1) / mark.parentElement.clientWidth;
      if (start === null || (reached === frame && Math.abs(clientX - start) < clickSlop)) return;
      reached = frame + Math.round((clientX - start) * framesAPixel);
      mark.style.left = this._percent(Math.min(Math.max(reached, this._first), this._last));
      byId("frame").value = reached;
    };
    mark.onlostpointercapture = () => { start = null; };
    mark.onclick = () => {
      const to = reached;
      reached = frame;
      mark.style.left = this._percent(frame);
      mark.focus();
      if (to !== frame) move(to);
      this.goTo(to);
    };
    mark.onkeydown = event => {
      const by = event.altKey && {ArrowLeft: -1, ArrowRight: 1}[event.key];
      if (!by && !["Delete", "Backspace"].includes(event.key)) return;
      event.preventDefault();
      if (by) move(frame + by);
      else this._recipe.change(tree => removeKeyEdits(tree, path, frame));
    };
    return mark;
  }

  // The address keeps the frame for a reload, but browsers limit how often it may change.
  _showFrame() {
    byId("frame").value = this.frame;
    clearTimeout(this._timer);
    if (this.isSequence && this._isPlaced)
      this._timer = setTimeout(() => history.replaceState(null, "", `#${this.frame}`), 200);
  }
}
