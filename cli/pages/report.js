/* global Viewer, LayerPair, loadImage, add, figure, higherIsBetter, drawPlot */
// The page of `limn compare --html`. core/compare/html_report.cpp writes its data. Names enter it only as text.
"use strict";

const $ = id => document.getElementById(id);
const report = JSON.parse($("data").textContent), inOrder = report.pairs;
const labels = {flip: "FLIP", ssim: "SSIM", max_error: "Max error", max_unforgiven: "Max unforgiven",
                mean_error: "Mean error", rmse: "RMSE", psnr: "PSNR (dB)", failed_pixels: "Failed pixels"};
const modes = ["wipe", "actual", "reference", "heat"];
const keys = [["\u2191 \u2193", "Along the list"], ["\u2190 \u2192 or , .", "Along the frames"],
              ["B", "Where a fault begins"], ["1 2 3 4", "Wipe \u2026 heat map"], ["W, L", "Worst pixel, next layer"],
              ["E, Shift + E, A", "Exposure, automatic"], ["N", "Negatives"], ...Viewer.keys];

// What the reader has chosen holds from pair to pair, even past one that cannot show it. `light` has the
// `stops` and `signed` that were set by hand.
const state = {pair: null, listed: [], mode: "wipe", layerName: null, light: {}, loaded: null};
const onsets = inOrder.filter(pair => pair.begins);
const describe = (x, y) => state.loaded ? state.loaded.describe(x, y) : "";
const viewer = window.viewer = new Viewer($("stage"), {describe});

const layersOf = pair => (pair.pictures && pair.pictures.layers) || [];
const layerOf = pair => layersOf(pair).find(layer => layer.name === state.layerName) || layersOf(pair)[0];
const worstLayerOf = pair => layersOf(pair).find(layer => layer.has_worst);
const setEnabled = (id, isEnabled) => $(id).setAttribute("aria-disabled", !isEnabled);  // `disabled` drops the focus.

function addName(parent, name) {
  const end = /(?:[._-]?\d{1,9})?(?:\.\w{1,4})?$/.exec(name).index;
  add(parent, "span", name.slice(0, end));
  add(parent, "span", name.slice(end));
}

// The list.

function fillList() {
  const key = $("metric").value;
  const badness = pair => {
    const value = pair[key], number = {inf: Infinity, "-inf": -Infinity}[value] || value;
    return value == null ? [1, 0] : [0, higherIsBetter(key) ? -number : number];
  };
  const rank = pair => [["passed", "failed", "error"].indexOf(pair.status), ...badness(pair)];
  const worseFirst = (a, b) => a.rank.map((own, i) => (own < b.rank[i]) - (own > b.rank[i])).find(Boolean) || 0;
  state.listed = inOrder.map(pair => ({pair, rank: rank(pair)})).sort(worseFirst).map(({pair}) => pair);
  $("list").replaceChildren();
  for (const pair of state.listed) {
    const row = pair.row = add($("list"), "div", "", {id: `row${pair.position}`, role: "option", class: pair.status,
                                                      title: `${pair.name}\n${pair.reason}`});
    addName(add(row, "div", "", {class: "name"}), pair.name);
    add(row, "span", pair[key] == null ? "" : figure(pair[key]), {class: "figure"});
    add(row, "div", ("frame" in pair ? `Frame ${pair.frame}: ` : "") + (pair.reason || "passed"), {class: "why"});
    row.onclick = () => {
      select(pair);
      $("heading").scrollIntoView({block: "nearest"});
    };
  }
}

// The first of each kind, and then the next few. B reaches them all.
function fillOnsets() {
  const mostShown = 4, firsts = ["difference", "failure"].map(kind => onsets.find(pair => pair.begins === kind));
  const shown = [...new Set([...firsts.filter(Boolean), ...onsets])].slice(0, mostShown);
  for (const pair of onsets.filter(pair => shown.includes(pair))) {
    const text = `${pair.begins === "failure" ? "Fails" : "Differs"} from ${"frame" in pair ? pair.frame : pair.name}`;
    const button = add($("onsets"), "button", text, {class: pair.begins, title: `${text} (B)`, tabindex: -1});
    button.onclick = () => select(pair);
  }
  if (onsets.length > mostShown)
    add($("onsets"), "button", `Next of ${onsets.length}`, {title: "Key B", tabindex: -1}).onclick = goToNextOnset;
}

function goToNextOnset() {
  if (onsets.length > 0) select(onsets.find(pair => pair.position > state.pair.position) || onsets[0]);
}

function showPlace() {
  const {row} = state.pair, list = $("list"), before = list.querySelector("[aria-selected=true]");
  if (before) before.removeAttribute("aria-selected");
  row.setAttribute("aria-selected", true);
  list.setAttribute("aria-activedescendant", row.id);
  // scrollIntoView() would also scroll a narrow page away from the picture.
  list.scrollTop = Math.min(Math.max(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight),
                            row.offsetTop);
  if ($("chart").hidden) return;
  const key = $("metric").value;
  $("axis").textContent = `${labels[key]} by ${"frame" in state.pair ? "frame" : "file, in the order of their names"}`;
  drawPlot($("plot"), inOrder, {key, limit: report.limits[key], current: state.pair, select});
}

function step(list, by) {
  select(list[Math.min(Math.max(list.indexOf(state.pair) + by, 0), list.length - 1)]);
}

// A pair's text.

function select(pair) {
  state.pair = pair;
  history.replaceState(null, "", `#${encodeURIComponent(pair.name).replace(/%2F/g, "/")}`);
  $("name").replaceChildren();
  addName($("name"), pair.name);
  $("name").title = `${pair.actual} against ${pair.reference}`;
  setEnabled("previous", pair.position > 0);
  setEnabled("next", pair.position < inOrder.length - 1);
  showDetails(pair);
  showAcceptance(pair);
  showPlace();
  if (state.layerName === null && layerOf(pair)) state.layerName = layerOf(pair).name;
  showPictures();
}

function showDetails(pair) {
  const {patch, changed = []} = pair;
  $("reason").textContent = pair.reason || "passed";
  $("reason").className = pair.status;
  $("patch").textContent = !patch ? "" : `--allow-percent excuses a solid patch of ${patch.pixels} pixels, ` +
      `${patch.width}\u00d7${patch.height} at ${patch.x},${patch.y}`;
  const errors = changed.map(({channel, max_error: error}) => `${channel} ${figure(error)}`);
  $("changed").textContent = errors.length ? `Largest errors: ${errors.join(" \u00b7 ")}` : "";
  $("figures").replaceChildren();
  for (const key of Object.keys(labels).filter(key => pair[key] != null)) {
    const item = add($("figures"), "div");
    add(item, "dt", labels[key]);
    add(item, "dd", figure(pair[key]));
  }
}

function addCommand(parent, {text, command}) {
  add(parent, "p", text);
  if (!command) return;
  const button = add(parent, "button", "Copy"), code = add(parent, "code", command);
  button.onclick = () => {
    getSelection().selectAllChildren(code);
    if (document.execCommand("copy")) button.textContent = "Copied";  // The clipboard API needs HTTPS.
  };
}

function showAcceptance(pair) {
  $("accept").replaceChildren();
  for (const one of [pair.accept, pair.accept && pair.accept.command && report.accept].filter(Boolean))
    addCommand($("accept"), one);
  $("alone").replaceChildren();
  const {pictures} = pair, isWhole = pictures && (!layerOf(pair) || (pictures.reduction === 1 && hasPicture(pair)));
  if (pair.alone && pair.status !== "error" && !isWhole)
    addCommand($("alone"), {text: "To see all of this pair, where limn ran:", command: pair.alone});
}

// A pair's pictures.

const sidesOf = layer => [layer.actual, layer.reference].filter(Boolean);
const hasPicture = pair => sidesOf(layerOf(pair)).some(side => side.samples || side.picture);

// No change, unless that would clip the worst pixel or leave all of the picture dark, so that frames look alike.
function fittingLight(pair, layer) {
  if (!layer || layer.kind === "ids") return {stops: 0, signed: false};
  const values = (layer.has_worst ? [pair.worst.actual, pair.worst.reference] : []).filter(Number.isFinite);
  const sizes = values.map(value => Math.abs(value) / layer.white), dark = 1 / 8, mostStops = 16;
  const isClipped = sizes.length > 0 && Math.min(...sizes) > 0.9;
  // In a dark picture, a fault that is far brighter than the rest may clip, as long as its other side does not.
  const kept = Math.max(layer.usual / layer.white, sizes.length > 0 ? Math.min(...sizes) : 0);
  const level = isClipped || kept === 0 ? Math.max(...sizes, 0) : kept;
  const stops = isClipped || (level > 0 && level < dark) ? -Math.ceil(Math.log2(level)) : 0;
  return {stops: Math.min(Math.max(stops, -mostStops), mostStops) || 0, signed: values.some(value => value < 0)};
}

const lightNow = () => ({...fittingLight(state.pair, layerOf(state.pair)), ...state.light});

async function showPictures() {
  const {pair} = state, {pictures} = pair, layer = layerOf(pair), request = state.request = {};
  const crop = (pictures && pictures.crop) || {}, light = lightNow();
  const has = !layer ? {} : {wipe: layer.actual && layer.reference, ...layer, heat: pictures.heat || crop.heat};
  const mode = has[state.mode] ? state.mode : modes.find(name => has[name]);
  showControls(pair, layer, has, mode);
  $("stage").setAttribute("aria-busy", true);
  const isLoaded = state.loaded && state.loaded.layer === layer;
  const loaded = isLoaded ? state.loaded : layer && await LayerPair.load(layer, pictures);
  const heat = mode === "heat" && await Promise.all([pictures.heat, crop.heat].map(url => url && loadImage(url)));
  if (request !== state.request) return;
  state.loaded = loaded;
  const picture = (label, [image, inset]) => ({image, label, box: pictures.box, inset: {image: inset, box: crop.box}});
  const side = (name, label) =>
    layer && layer[name] && picture(label, [loaded, loaded.crop].map(one => one && one.draw(name, light)));
  const front = side("actual", "Actual"), back = heat ? front : side("reference", "Reference");
  if (layer) viewer.setFrame(pictures.frame);
  viewer.setPictures(heat ? picture("Heat map", heat) : front, back);
  viewer.setMode({wipe: "wipe", reference: "back"}[mode] || "front");
  viewer.mark(layer && pair.worst);
  $("stage").setAttribute("aria-busy", false);
}

function showControls(pair, layer, has, mode) {
  for (const name of modes) {
    setEnabled(name, has[name]);
    $(name).setAttribute("aria-pressed", name === mode);
  }
  setEnabled("worst", layer && pair.worst);
  $("layer").replaceChildren();
  for (const {name} of layersOf(pair)) add($("layer"), "option", name, {value: name}).selected = name === layer.name;
  const {stops, signed} = lightNow();
  $("exposure").value = stops;
  $("signed").checked = signed;
  $("auto").setAttribute("aria-pressed", !("stops" in state.light));
  $("stops").textContent = `${stops > 0 ? "+" : ""}${stops} stops`.replace("-", "\u2212");
  if (mode === "heat" && $("light").contains(document.activeElement)) $("heat").focus();
  $("light").hidden = mode === "heat";
  $("legend").hidden = mode !== "heat";
  if (mode === "heat") showLegend(pair);
  $("note").textContent = $("note").title = noteOn(pair, layer, mode);
}

function noteOn(pair, layer, mode) {
  const {pictures} = pair, worstLayer = worstLayerOf(pair);
  if (!pictures) return pair.status === "error" ? "" : "No pictures, to keep the report small.";
  if (!layer) return pictures.error || "";
  if (worstLayer && worstLayer !== layer && mode !== "heat") return `The worst pixel is in ${worstLayer.name}.`;
  if (sidesOf(layer).every(side => side.samples)) return "";
  if (!hasPicture(pair)) return "Only the crop round the worst pixel (W), to keep the report small.";
  const rough = pictures.reduction > 1 ? `Reduced ${pictures.reduction}\u00d7` : "Approximate";
  const where = pictures.crop ? " outside the exact crop round the worst pixel (W)" : ", with no values";
  const lacksNegatives = lightNow().signed && sidesOf(layer).some(side => side.clips_negatives);
  return `${rough}${lacksNegatives ? ", with negatives cut off," : ""}${where}.`;
}

// An error's place on the ramp is the square root of its share of the top; FLIP's is itself.
function showLegend(pair) {
  const {colors} = report, isFlip = "flip" in pair, start = isFlip ? 0 : colors.faintest;
  const css = color => `rgb(${color.map(v => Math.round(v * 255))})`;
  const place = i => 100 * (i / (colors.ramp.length - 1) - start) / (1 - start);
  $("legend").replaceChildren();
  add($("legend"), "span", isFlip ? "FLIP" : report.forgives_edges ? "Unforgiven error" : "Error");
  const ramp = add($("legend"), "div", "", {id: "ramp"});
  ramp.style.background = `linear-gradient(90deg, ${colors.ramp.map((color, i) => `${css(color)} ${place(i)}%`)})`;
  ramp.hidden = !(pair.pictures.heat_top > 0);
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    const value = pair.pictures.heat_top * (isFlip ? share : share ** 2);
    add(ramp, "span", figure(value, 3)).style.left = `${100 * share}%`;
  }
  const swatches = [[!isFlip, colors.ramp[0], "equal"], [!isFlip && report.tolerates, colors.tolerated, "tolerated"],
                    [true, colors.unmatched, "NaN, \u221e or ID"], [report.has_mask, colors.ignored, "ignored"]];
  for (const [, color, text] of swatches.filter(([applies]) => applies)) {
    const item = add($("legend"), "span");
    add(item, "i").style.background = css(color);
    item.append(text);
  }
}

function goToWorst() {
  const {pair} = state;
  if (worstLayerOf(pair)) state.layerName = worstLayerOf(pair).name;
  viewer.centerOn(pair.worst.x, pair.worst.y, Math.max(viewer.view.scale, 16));
  viewer.setWipe(0.6);
  if (!document.activeElement.matches(".viewer-canvas:focus-visible")) viewer.probeMark();
  showPictures();
}

function chooseLayer(name) {
  state.layerName = name;
  showPictures();
}

function chooseLight(light) {
  state.light = light;
  showPictures();
}

const chooseStops = stops =>
  chooseLight({...state.light, stops: Math.min(Math.max(stops, $("exposure").min), $("exposure").max)});
const chooseSigned = signed => chooseLight({...state.light, signed});

// Input.

function actionFor({key, target, shiftKey}) {
  const {stops, signed} = lightNow(), layers = layersOf(state.pair);
  const click = id => () => $(id).click(), alongList = by => () => step(state.listed, by);
  const actions = {
    ",": click("previous"), ".": click("next"), 1: click("wipe"), 2: click("actual"), 3: click("reference"),
    4: click("heat"), w: click("worst"), n: () => chooseSigned(!signed), a: click("auto"), b: goToNextOnset,
    e: () => chooseStops(stops + (shiftKey ? -1 : 1)),
    l: () => layers.length && chooseLayer(layers[($("layer").selectedIndex + 1) % layers.length].name),
  };
  // A slider keeps the arrows, and a drop-down those that move through its options.
  if (target !== $("exposure")) Object.assign(actions, {arrowleft: click("previous"), arrowright: click("next")});
  if (target !== $("exposure") && !(target instanceof HTMLSelectElement)) {
    Object.assign(actions, {arrowup: alongList(-1), arrowdown: alongList(1)});
  }
  if (target === $("list")) {
    Object.assign(actions, {home: alongList(-Infinity), end: alongList(Infinity), pageup: alongList(-10),
                            pagedown: alongList(10)});
  }
  return actions[key.toLowerCase()];
}

function listen() {
  const onClick = (id, action) => {
    $(id).onclick = () => $(id).getAttribute("aria-disabled") !== "true" && action();
  };
  for (const mode of modes) {
    onClick(mode, () => {
      state.mode = mode;
      showPictures();
    });
  }
  onClick("worst", goToWorst);
  onClick("previous", () => step(inOrder, -1));
  onClick("next", () => step(inOrder, 1));
  $("layer").onchange = () => chooseLayer($("layer").value);
  $("exposure").oninput = () => chooseStops(Number($("exposure").value));
  $("signed").oninput = () => chooseSigned($("signed").checked);
  onClick("auto", () => chooseLight("stops" in state.light ? {} : {stops: lightNow().stops}));
  $("metric").onchange = () => {
    fillList();
    showPlace();
  };
  new ResizeObserver(showPlace).observe($("plot"));
  window.onhashchange = () => select(addressedPair() || state.pair);
  window.onkeydown = event => {
    if (event.defaultPrevented || viewer.handleKey(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  };
}

function addressedPair() {
  const name = new URLSearchParams(`name=${location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get("name");
  return inOrder.find(pair => pair.name === name);
}

function start() {
  const failed = inOrder.filter(pair => !pair.passed).length, total = inOrder.length;
  $("verdict").textContent = `${failed || total} of ${total} ${failed ? "failed" : "passed"}`;
  $("verdict").className = failed ? "failed" : "passed";
  $("title").textContent = $("title").title = report.title;
  document.title = `${$("verdict").textContent}: ${report.title}`;
  const measured = Object.keys(labels).filter(key => inOrder.some(pair => pair[key] != null));
  for (const key of measured) add($("metric"), "option", labels[key], {value: key}).selected = key === report.lead;
  $("pairs").hidden = $("previous").hidden = $("next").hidden = total < 2;
  $("order").hidden = !measured.length;
  $("chart").hidden = total < 2 || !measured.length;
  for (const [key, action] of keys.slice(total < 2 ? 3 : 0)) {
    add($("keys"), "dt", key);
    add($("keys"), "dd", action);
  }
  fillOnsets();
  fillList();
  select(addressedPair() || state.listed[0]);
  listen();
}
start();
