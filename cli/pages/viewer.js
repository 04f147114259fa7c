/* exported Viewer */
"use strict";

/**
 * Shows a picture, or two with a wipe between them: zoom, pan, pinch, flip, and the values under the pointer, by
 * mouse, touch or keyboard. It needs viewer.css and nothing else. It fills an element whose size the page sets.
 *
 *   const viewer = new Viewer(element, {describe: (x, y) => "R 0.5", pick: (x, y, event) => {}});
 *   viewer.setFrame({x: 0, y: 0, width: 1920, height: 1080});
 *   viewer.setPictures({image: result, label: "Result"}, {image: plate, label: "Plate"});
 *   window.addEventListener("keydown", event => viewer.handleKey(event));
 *
 * Positions are the image's own pixel coordinates, and a box is {x, y, width, height}. Both options may be left out:
 *
 *   describe(x, y)     The text for a pixel, or a promise of it; lines are kept. While one promise is pending, no
 *                      other is asked for.
 *   pick(x, y, event)  A pixel was clicked or tapped, or Enter was pressed with it at the centre. The event has the
 *                      modifier keys.
 */
class Viewer {
  /** The keys that handleKey() takes and what they do, for a page's help. */
  static get keys() {
    return [["+ \u2212 F 0", "Zoom, fit, actual size"], ["Shift + arrows", "Pan"], ["[ ]", "Move the wipe"],
            ["Hold X", "Flip the pictures"]];
  }

  constructor(element, {describe = () => "", pick = null} = {}) {
    this._element = element;
    this._describe = describe;
    this._pick = pick;
    this._frame = {x: 0, y: 0, width: 1, height: 1, aspect: 1};
    this._front = this._back = this._overlay = this._marked = this._calming = null;
    this._mode = "wipe";
    this._wipe = 0.5;
    this._flipped = this._isSteered = this._isHurried = false;
    this._view = {x: 0, y: 0, scale: 1, fitted: true};
    this._pointers = new Map();
    this._probe = null;  // Gives the pixel whose values are shown: the one under the mouse, or the one last tapped.
    this._build();
    this._listen();
  }

  /**
   * The box that Fit shows; its `aspect` is a pixel's width over its height. A view that the user has moved stays where
   * it is, unless the frame's size changes.
   */
  setFrame(box) {
    if (box.width !== this._frame.width || box.height !== this._frame.height) this._view.fitted = true;
    this._frame = {x: 0, y: 0, aspect: 1, ...box};
    this._draw();
  }

  /**
   * Swaps the pictures without moving the view. Each is null or {image, label, box, inset}: anything that
   * drawImage() takes, already decoded; a caption; the box that it is stretched over, by default the frame; and another
   * {image, box} to lay on it. Call it again after drawing into a canvas that is shown.
   */
  setPictures(front, back = null) {
    this._front = front || null;
    this._back = back || null;
    this._noteHaste();
    this._draw();
  }

  /** Null, or an {image, box} to lay over the front picture. */
  setOverlay(overlay) {
    this._overlay = overlay;
    this._draw();
  }

  /** "wipe" has the front picture to the left of a divider and the back one to its right; or "front", or "back". */
  setMode(mode) {
    this._mode = mode;
    this._draw();
  }

  /** Puts the divider at that share of the element's width. */
  setWipe(share) {
    this._wipe = Math.min(Math.max(share, 0), 1);
    this._draw();
  }

  /** Rings the pixel {x, y}; null takes the ring away. */
  mark(pixel) {
    this._marked = pixel;
    this._draw();
  }

  /** Shows the values of whichever pixel is ringed, until the user points at another. */
  probeMark() {
    this._probeAt(() => this._marked);
  }

  fit() {
    this._view.fitted = true;
    this._draw();
  }

  /** Puts the pixel in the middle, at `scale` CSS pixels to an image pixel. */
  centerOn(x, y, scale = this._view.scale) {
    this._moveTo(x + 0.5, y + 0.5, scale);
  }

  /** The position {x, y} in the middle, the `scale`, and whether the view is `fitted` to the frame. */
  get view() {
    return {...this._view};
  }

  /** Where a pixel's centre is in the browser's window, as {x, y}. */
  clientPoint(x, y) {
    const corner = this._element.getBoundingClientRect(), at = this._toElement(x + 0.5, y + 0.5);
    return {x: corner.left + at.x, y: corner.top + at.y};
  }

  /**
   * Acts on one of Viewer.keys, prevents its default and returns true; otherwise returns false. Keys that are typed
   * into a text field are left alone. The viewer hears keys by itself only while the focus is inside it.
   */
  handleKey(event) {
    const field = "textarea, input:not([type=range], [type=checkbox], [type=radio], [type=color], [type=button])";
    const isTyped = event.target instanceof Element && event.target.matches(field);
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    const action = event.defaultPrevented || isTyped || (isShortcut && event.key !== "Enter") ? null
        : this._arrowAction(event) || this._keyAction(event);
    if (!action) return false;
    event.preventDefault();
    action();
    return true;
  }

  _build() {
    const add = (parent, tag, className, attributes = {}) => {
      const child = parent.appendChild(document.createElement(tag));
      child.className = `viewer-${className}`;
      for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
      return child;
    };
    const element = this._element;
    element.classList.add("viewer");
    element.classList.toggle("viewer-picks", Boolean(this._pick));
    this._canvas = add(element, "canvas", "canvas",
                       {tabindex: 0, role: "application", "aria-label": "Picture: arrows pan, plus and minus zoom"});
    add(element, "div", "crosshair");
    this._ring = add(element, "div", "ring");
    this._divider = add(element, "div", "divider", {tabindex: 0, role: "slider", "aria-label": "Wipe"});
    this._labels = [add(element, "span", "label viewer-left"), add(element, "span", "label viewer-right")];
    this._values = add(element, "span", "values");
    const tools = add(element, "div", "tools");
    const button = (name, text, title, action) => {
      const made = add(tools, "button", name, {type: "button", title, "aria-label": title, tabindex: -1});
      made.textContent = text;
      made.addEventListener("click", action);
      return made;
    };
    button("out", "\u2212", "Zoom out (\u2212)", () => this._zoomBy(1 / 2));
    this._zoom = button("zoom", "", "Actual size (0)", () => this._zoomBy(1 / this._view.scale));
    button("in", "+", "Zoom in (+)", () => this._zoomBy(2));
    button("fit", "Fit", "Fit (F)", () => this.fit());
  }

  _listen() {
    const canvas = this._canvas, divider = this._divider;
    for (const surface of [canvas, divider]) {
      surface.addEventListener("pointerdown", event => this._press(event));
      surface.addEventListener("pointermove", event => this._move(event));
      surface.addEventListener("pointerup", event => this._release(event));
      surface.addEventListener("pointercancel", event => this._pointers.delete(event.pointerId));
    }
    canvas.addEventListener("pointerleave", event => {
      if (event.pointerType !== "touch") this._probeAt(null);
    });
    canvas.addEventListener("focus", () => this._steer(canvas.matches(":focus-visible") && this._pointers.size === 0));
    canvas.addEventListener("blur", () => this._steer(false));
    divider.addEventListener("mousedown", event => event.preventDefault());  // Leaves the arrows to the page.
    this._element.addEventListener("wheel", event => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40);
      const pixelsToDouble = event.ctrlKey ? 70 : 240;  // A touchpad's pinch comes with Ctrl, and in small steps.
      this._zoomBy(2 ** Math.min(Math.max(-pixels / pixelsToDouble, -0.5), 0.5), this._pointOf(event));
    }, {passive: false});
    this._element.addEventListener("keydown", event => this.handleKey(event));
    window.addEventListener("keyup", event => {
      if (event.key.toLowerCase() === "x") this._flip(false);
    });
    window.addEventListener("blur", () => this._flip(false));
    new ResizeObserver(() => this._draw()).observe(this._element);
  }

  // Arrows pan and a crosshair reads the values only if the keyboard brought the focus, so that after a drag the
  // arrows still do what the page has them do.
  _steer(isOn) {
    if (isOn === this._isSteered) return;
    this._element.classList.toggle("viewer-steered", isOn);
    this._isSteered = isOn;
    if (this._pointers.size === 0) this._probeAt(isOn ? () => this._pixelAt(this._middle()) : null);
  }

  _arrowAction(event) {
    const [dx, dy] = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}[event.key] || [];
    if (dx === undefined) return null;
    if (event.target === this._divider && !event.shiftKey) return () => this.setWipe(this._wipe + (dx - dy) / 50);
    if (!event.shiftKey && !this._isSteered) return null;
    if (event.target instanceof HTMLInputElement) return null;
    const {x, y, scale} = this._view, step = Math.max(Math.round((event.shiftKey ? 64 : 16) / scale), 1);
    return () => this._moveTo(x + dx * step, y + dy * step, scale);
  }

  _keyAction(event) {
    if (event.key === "Enter") return this._pick && this._isSteered ? () => this._pickAt(this._middle(), event) : null;
    const zoomIn = () => this._zoomBy(2);
    return {"+": zoomIn, "=": zoomIn, "-": () => this._zoomBy(1 / 2), "0": () => this._zoomBy(1 / this._view.scale),
            "f": () => this.fit(), "x": () => this._flip(true), "[": () => this.setWipe(this._wipe - 0.05),
            "]": () => this.setWipe(this._wipe + 0.05)}[event.key.toLowerCase()];
  }

  _flip(isFlipped) {
    if (this._flipped === isFlipped) return;
    this._flipped = isFlipped;
    this._draw();
  }

  _press(event) {
    if (event.button > 1) return;
    event.target.setPointerCapture(event.pointerId);
    this._pointers.set(event.pointerId, this._pointOf(event));
    this._clickStart = this._pointers.size === 1 && event.button === 0 ? this._pointOf(event) : null;
    this._isWiping = this._pointers.size === 1 && event.target === this._divider;
    this._steer(false);
  }

  // One pointer drags the picture or the divider, and two pinch the picture, wherever they came down.
  _move(event) {
    const at = this._pointOf(event), isTouch = event.pointerType === "touch", clickSlop = isTouch ? 10 : 4;
    if (!isTouch) this._probeAt(() => this._pixelAt(at));
    if (!this._pointers.has(event.pointerId)) return;
    if (this._clickStart && Math.hypot(at.x - this._clickStart.x, at.y - this._clickStart.y) < clickSlop) return;
    this._clickStart = null;
    if (this._isWiping) {
      this._pointers.set(event.pointerId, at);
      return this.setWipe(at.x / this._size().width);
    }
    const grip = () => {
      const [a, b = a] = this._pointers.values();
      return {x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread: Math.max(Math.hypot(a.x - b.x, a.y - b.y), 1)};
    };
    const before = grip();
    this._pointers.set(event.pointerId, at);
    const after = grip();
    this._zoomBy(after.spread / before.spread, before, after);
  }

  _release(event) {
    const start = this._pointers.delete(event.pointerId) && this._clickStart;
    this._clickStart = null;
    if (start && event.pointerType === "touch") this._probeTap(start);
    if (start && !this._isWiping) this._pickAt(start, event);
  }

  // A finger covers many pixels, so a tap on the ring means the ringed one.
  _probeTap(point) {
    const pixel = this._pixelAt(point), fingerRadius = 16, largePixel = 22;
    const ring = this._marked && this._toElement(this._marked.x + 0.5, this._marked.y + 0.5);
    const isNear = ring && Math.hypot(ring.x - point.x, ring.y - point.y) <= fingerRadius;
    if (isNear && this._view.scale < largePixel) this.probeMark();
    else this._probeAt(() => pixel);
  }

  _pickAt(point, event) {
    const pixel = this._pixelAt(point);
    if (pixel && this._pick) this._pick(pixel.x, pixel.y, event);
  }

  // What is at `from` in the element ends up at `to`.
  _zoomBy(factor, from = this._middle(), to = from) {
    const scale = Math.min(Math.max(this._view.scale * factor, Math.min(1 / 16, this._fittingScale())), 256);
    const held = this._toImage(from), middle = this._middle();
    this._moveTo(held.x - (to.x - middle.x) / (scale * this._frame.aspect), held.y - (to.y - middle.y) / scale, scale);
  }

  // Keeps some of the picture in sight.
  _moveTo(x, y, scale) {
    const {width, height} = this._size(), boxes = this._boxes(), leastShown = 32;
    const within = (value, start, length, stretch, room) => {
      const slack = Math.max(room / 2 - leastShown, 0) / (scale * stretch);
      const low = Math.min(...boxes.map(box => box[start]));
      const high = Math.max(...boxes.map(box => box[start] + box[length]));
      return Math.min(Math.max(value, low - slack), high + slack);
    };
    this._view = {x: within(x, "x", "width", this._frame.aspect, width), y: within(y, "y", "height", 1, height), scale,
                  fitted: false};
    this._draw();
  }

  _boxes() {
    return [this._frame, ...[this._front, this._back].filter(picture => picture && picture.box).map(({box}) => box)];
  }

  _size() {
    return {width: this._element.clientWidth, height: this._element.clientHeight};
  }

  _middle() {
    return {x: this._size().width / 2, y: this._size().height / 2};
  }

  _fittingScale() {
    const {width, height} = this._size();
    return Math.min(width / (this._frame.width * this._frame.aspect), height / this._frame.height) || 1;
  }

  _pointOf(event) {
    const corner = this._element.getBoundingClientRect();
    return {x: event.clientX - corner.left, y: event.clientY - corner.top};
  }

  _toImage(point) {
    const {x, y, scale} = this._view, middle = this._middle();
    return {x: x + (point.x - middle.x) / (scale * this._frame.aspect), y: y + (point.y - middle.y) / scale};
  }

  _toElement(imageX, imageY) {
    const {x, y, scale} = this._view, middle = this._middle();
    return {x: middle.x + (imageX - x) * scale * this._frame.aspect, y: middle.y + (imageY - y) * scale};
  }

  _pixelAt(point) {
    const at = this._toImage(point), x = Math.floor(at.x), y = Math.floor(at.y);
    const holds = box => x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;
    return (this._front || this._back) && this._boxes().some(holds) ? {x, y} : null;
  }

  _probeAt(probe) {
    this._probe = probe;
    this._showValues();
  }

  async _showValues() {
    this._valuesAreStale = true;
    if (this._isAsking) return;
    this._isAsking = true;
    try {
      while (this._valuesAreStale) {
        this._valuesAreStale = false;
        const pixel = this._probe && this._probe(), text = pixel && await this._describe(pixel.x, pixel.y);
        this._values.textContent = pixel ? `${pixel.x}, ${pixel.y}\n${text || ""}`.trim() : "";
      }
    } finally {
      this._isAsking = false;
    }
  }

  // Reducing a new picture well is slow in a browser without a GPU. While pictures follow
  // each other closely they are reduced roughly, and the last one is then done again.
  _noteHaste() {
    const millisecondsApart = 400;
    this._isHurried = this._calming !== null;
    clearTimeout(this._calming);
    this._calming = setTimeout(() => {
      const wasHurried = this._isHurried;
      [this._calming, this._isHurried] = [null, false];
      if (wasHurried) this._draw();
    }, millisecondsApart);
  }

  // The pictures to the left and right of the divider; one of them twice if there is no wipe.
  _shown() {
    const front = this._front || this._back, back = this._back || this._front;
    if (this._flipped) return this._mode === "back" ? [front, front] : [back, back];
    return [this._mode === "back" ? back : front, this._mode === "front" ? front : back];
  }

  _draw() {
    const {width, height} = this._size(), frame = this._frame, [left, right] = this._shown();
    const fitted = {x: frame.x + frame.width / 2, y: frame.y + frame.height / 2, scale: this._fittingScale()};
    if (this._view.fitted) Object.assign(this._view, fitted);
    const canvas = this._canvas, isWiped = left !== right;
    canvas.width = Math.round(width * window.devicePixelRatio);
    canvas.height = Math.round(height * window.devicePixelRatio);
    const split = isWiped ? Math.round(canvas.width * this._wipe) : canvas.width;
    const paint = (picture, from, to) => {
      const sheets = [picture, picture.inset, picture === this._front && this._overlay];
      for (const sheet of sheets.filter(sheet => sheet && sheet.image)) this._paint(sheet, from, to);
    };
    if (left) paint(left, 0, split);
    if (isWiped) paint(right, split, canvas.width);

    this._labels[0].textContent = (left && left.label) || "";
    this._labels[1].textContent = (isWiped && right.label) || "";
    this._divider.classList.toggle("viewer-idle", !isWiped);
    this._divider.tabIndex = isWiped ? 0 : -1;
    this._divider.style.left = `${100 * this._wipe}%`;
    this._divider.setAttribute("aria-valuenow", Math.round(100 * this._wipe));
    this._zoom.textContent = `${Math.round(100 * this._view.scale)}%`;
    this._placeRing();
    this._showValues();
  }

  // Between two columns of the canvas. Only the pixels in sight are drawn, as browsers refuse huge enlargements.
  _paint({image, box = this._frame}, from, to) {
    const ratio = window.devicePixelRatio, context = this._canvas.getContext("2d");
    const corner = this._toElement(box.x, box.y), scale = this._view.scale * ratio;
    const span = (origin, length, count, room) => {
      const start = Math.round(origin * ratio), step = length * scale / count;
      const first = Math.max(Math.floor(-start / step), 0), last = Math.min(Math.ceil((room - start) / step), count);
      return {first, count: last - first, at: start + first * step, length: (last - first) * step, step};
    };
    const x = span(corner.x, box.width * this._frame.aspect, image.naturalWidth || image.width, this._canvas.width);
    const y = span(corner.y, box.height, image.naturalHeight || image.height, this._canvas.height);
    if (!(x.count > 0 && y.count > 0)) return;
    context.save();
    context.beginPath();
    context.rect(from, 0, to - from, this._canvas.height);
    context.clip();
    context.imageSmoothingEnabled = x.step < 2 && x.step !== 1;
    context.imageSmoothingQuality = x.step < 1 && !this._isHurried ? "medium" : "low";
    context.drawImage(image, x.first, y.first, x.count, y.count, x.at, y.at, x.length, y.length);
    context.restore();
  }

  _placeRing() {
    this._ring.hidden = !this._marked;
    if (!this._marked) return;
    const at = this._toElement(this._marked.x + 0.5, this._marked.y + 0.5), size = Math.max(22, 2 * this._view.scale);
    Object.assign(this._ring.style, {left: `${at.x}px`, top: `${at.y}px`, width: `${size}px`, height: `${size}px`});
  }
}
