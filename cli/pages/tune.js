/* global Viewer, Recipe, Timeline, Stage, Stack, Picker, TextView, controlFor, Latest, showConflicts */
/* global ask, byId, make, inWords, setText, pageWords */
"use strict";

/** The page's parts: types, flags, looks, recipe, timeline, stage, stack, picker and text; and words() and tell(). */
const app = window.app = {};

function showRecipe() {
  const {recipe, stage, timeline} = app;
  if (recipe.state.text !== app.toldText) setText(byId("refusal"), "");
  setText(byId("state"), recipe.isDirty ? "Unsaved" : recipe.onDisk === null ? "New" : "Saved");
  byId("state").classList.toggle("is-dirty", recipe.isDirty);
  document.title = `${recipe.isDirty ? "\u2022 " : ""}${byId("name").textContent} \u2013 limn tune`;
  byId("undo").disabled = recipe.past.length === 0;
  byId("redo").disabled = recipe.future.length === 0;
  byId("revert").hidden = !recipe.isDirty;
  setText(byId("disk-problem"), recipe.diskProblem);
  showConflicts(recipe);
  app.text.refresh();
  timeline.refresh();
  stage.update();
  showPanel();
}

function showPanel() {
  app.stack.refresh();
  for (const control of app.recipe.isBehind ? [] : app.passControls) control.refresh();
}

// A problem stays until the recipe changes, and a notice until the user's next click or key.
function tell(message, isProblem = false) {
  setText(byId(isProblem ? "refusal" : "notice"), app.words(message));
  if (isProblem) app.toldText = app.recipe.state.text;
}

async function save() {
  const focused = document.activeElement;
  focused.blur();  // Enters what has been typed.
  focused.focus();
  byId("refusal").textContent = "";
  await app.recipe.save();
  await app.stage.update();
  const {steps} = app.stage.report, [name] = steps.flatMap(step => step.unknown || []);
  if (app.recipe.isDirty) return;
  if (steps.some(step => step.problem)) tell("Saved, but an effect cannot run on this frame.", true);
  else if (name) tell(`Saved, but limn run will refuse it unless some frame has an object named ${name}.`, true);
}

async function watchDisk() {
  const {recipe, stage, timeline} = app, report = stage.report, millisecondsApart = 700;
  const [disk] = await Promise.all([ask("disk", {frame: timeline.frame}), recipe.refresh()]);
  const hasChanged = report === stage.report && "stamp" in report && disk.stamp !== report.stamp;
  const hasMoved = !disk.error && timeline.setFrames(disk.frames, disk.isSequence);
  if (hasMoved || (!disk.error && hasChanged && !timeline.isPlaying)) stage.redraw();
  setTimeout(watchDisk, millisecondsApart);
}

function showMenu(dialog, items) {
  dialog.querySelector(".menu").replaceChildren(...items.map(({name, summary, warning, choose}) =>
    make("button", {value: name, onclick: () => {
      dialog.close();
      choose();
    }}, make("b", {}, name), make("span", {}, summary), warning && make("em", {}, warning))));
  dialog.showModal();
}

function openAdd() {
  const {unfit, things} = app.stage.survey;
  const warning = ({type, insteadOfSelection: keys}) => app.words(unfit[type]) ||
      (keys.length > 0 && things.length === 0 &&
       `There is no ID pass to select from, but it works with a ${inWords(keys, "or")}.`);
  showMenu(byId("add-dialog"), app.types.map(type =>
    ({name: type.type, summary: type.summary, warning: warning(type), choose: () => app.stack.add(type.type)})));
}

// The recipe's [passes] and [output] belong to the shot, so they stay.
async function textWith(look) {
  const {tree, state} = app.recipe;
  const without = async (text, key) => (await ask("edit", {text, edits: [{op: "erase", path: [key]}]})).text;
  if (!tree || (!tree.passes && !tree.output)) return look.text;
  return `${await without(state.text, "effect")}\n${await without(look.text, "version")}`;
}

async function startFrom(look) {
  await app.recipe.replace(await textWith(look));
  await app.recipe.arrange(() => ({muted: [], solo: null, current: 0}));
  app.stack.chooseNext(0);
}

async function warningAbout(look) {
  const {steps = []} = await ask("check", {...app.stage.view, text: await textWith(look), muted: []});
  const {problem} = steps.find(step => step.problem) || {};
  const names = [...new Set(steps.flatMap(step => step.unknown || []))];
  if (problem) return `It cannot run here: ${app.words(problem)}`;
  return names.length > 0 && `It is made for ${inWords(names)}. Click your own objects to take their place.`;
}

// Those that fit this frame come first.
async function openLooks() {
  const summary = text => (text.match(/^(#.*\n)*/)[0]).replace(/^#\s*/gm, "");
  const items = await Promise.all(app.looks.map(async look => (
    {name: look.name.replace(/\.toml$/, ""), summary: summary(look.text), warning: await warningAbout(look),
     choose: () => whileBusy(() => startFrom(look))})));
  if (!document.querySelector("dialog[open]"))
    showMenu(byId("looks-dialog"), items.sort((a, b) => Boolean(a.warning) - Boolean(b.warning)));
}

const whileBusy = job => new Latest(job).run();

/** The effect or entry whose head has the focus; or else, if `otherwise`, the current effect. */
function focusedPath(otherwise) {
  const head = document.activeElement.closest(".head");
  return head ? head.path : otherwise && ["effect", app.recipe.state.current];
}

// Up and down go along whichever list has the focus, and else along the effects.
function stepInList(by) {
  const lists = [[".menu", "button"], [".found", "button.title"], ["#marks", ".mark"], ["#conflicts", "button"]];
  const focused = document.activeElement, isEntry = (focusedPath() || []).length > 2;
  const [holder, selector] =
      isEntry ? [".card", ".entry .head .title"] : lists.find(([list]) => focused.closest(list)) || [];
  if (!holder) return app.stack.chooseNext(by);
  const items = [...focused.closest(holder).querySelectorAll(selector)];
  const place = items.includes(focused) ? items.indexOf(focused)
      : items.findIndex(item => item.parentElement === focused.parentElement);
  if (items[place + by]) items[place + by].focus();
}

function keyFocusedControl() {
  const control = document.activeElement.closest(".control"), button = control && control.querySelector(".key");
  if (button) button.click();
}

/** Each is [keys, as nameOfKey() gives them; how the help spells them; what they do; the action]. */
const shortcuts = [
  [["Ctrl+s"], "Ctrl+S", "Save", save],
  [["Ctrl+z"], "Ctrl+Z", "Undo", () => app.recipe.undo()],
  [["Ctrl+Z", "Ctrl+y"], "Ctrl+Shift+Z", "Redo", () => app.recipe.redo()],
  [["a"], "A", "Add an effect", openAdd],
  [["l"], "L", "Start from a look", () => whileBusy(openLooks)],
  [["t"], "T", "The recipe as text", () => app.text.open()],
  [["ArrowUp", "ArrowDown"], "\u2191 \u2193", "Choose an effect, or go along a list", i => stepInList(2 * i - 1)],
  [["Alt+ArrowUp", "Alt+ArrowDown"], "Alt + \u2191 \u2193", "Move the effect, style or set of lines",
   i => app.stack.move(focusedPath(true), 2 * i - 1)],
  [["m", "s"], "M, S", "Mute the effect, or solo it", i => i ? app.stack.toggleSolo() : app.stack.toggleMute()],
  [["Delete"], "Delete", "Remove the effect, style, set of lines or key that has the focus",
   () => focusedPath() && app.stack.remove(focusedPath())],
  [["/"], "/", "Find an object by name; or Tab to the picture, pan to it, and Enter", () => app.stack.findName()],
  [["ArrowLeft", "ArrowRight", ",", "."], "\u2190 \u2192 or , .", "The frame before, or after",
   i => app.timeline.step(2 * (i % 2) - 1)],
  [[" "], "Space", "Play or pause", () => app.timeline.togglePlay()],
  [["k"], "K", "Set or remove a key, on the slider that has the focus", keyFocusedControl],
  [[], "Alt + \u2190 \u2192", "Move the key that has the focus, on the timeline"],
  [["o"], "O", "Show or hide the stripes on what is selected", () => app.stage.toggleOverlay()],
  [["p", "P"], "P, Shift+P", "The next pass, or the one before", i => app.stage.nextPass(1 - 2 * i)],
  [["w"], "W", "Wipe against the plate", () => app.stage.toggleWipe()],
  [["?"], "?", "This list", () => byId("keys-dialog").showModal()],
];

// A letter is a capital only with Shift, whatever Caps Lock says.
function nameOfKey(event) {
  const letter = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  return (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + (event.altKey ? "Alt+" : "") +
      (event.key.length === 1 ? letter : event.key);
}

// Whether the focused element has a use of its own for the key.
function isTaken(name, target) {
  if (name === "Ctrl+s") return false;
  if (target.closest(".menu, .found") && /^Arrow(Up|Down)$/.test(name)) return false;
  if (target.closest("dialog")) return true;
  if (target.matches("input[type=text]")) return !/^Ctrl\+[zZy]$/.test(name) || target === app.typedInto;
  if (target.matches("select")) return !name.startsWith("Ctrl+");
  // Space presses only what the keyboard has reached, and never a key.
  const pressable = "button:not(.key, .mark), summary, input:not([type=range])";
  if (name === " ") return target.matches(pressable) && !app.isByPointer;
  return name.startsWith("Arrow") && target.matches("input, .found button");
}

function onKey(event) {
  if (!event.key || event.defaultPrevented) return;
  const name = nameOfKey(event), {target} = event;
  if (/^(Tab|ArrowUp|ArrowDown)$/.test(name)) app.isByPointer = false;
  if (name === "Escape" && target.matches("input, select")) return target.blur();
  if (!target.closest("dialog, select") && app.stage.viewer.handleKey(event)) return;
  const shortcut = !isTaken(name, target) && shortcuts.find(([keys]) => keys.includes(name));
  if (!shortcut) return;
  event.preventDefault();
  shortcut[3](shortcut[0].indexOf(name));
}

// Not on the way down, where the messages below it would move from under the pointer; nor one that this drag brought.
function dropOldNotice({type}) {
  if (type === "keydown" || byId("notice").textContent === app.oldNotice) tell("");
}

function listen() {
  const {recipe} = app, clicks = {
    "save": save, "undo": () => recipe.undo(), "redo": () => recipe.redo(), "open-add": openAdd,
    "open-looks": () => whileBusy(openLooks), "open-text": () => app.text.open(),
    "open-keys": () => byId("keys-dialog").showModal(),
    "revert": () => recipe.replace(recipe.onDisk || ""),
    "copy": () => navigator.clipboard.writeText(byId("run").textContent)};
  for (const [id, action] of Object.entries(clicks)) byId(id).onclick = action;
  for (const button of document.querySelectorAll(".close")) button.onclick = () => button.closest("dialog").close();
  byId("keys").append(...[...shortcuts.map(shortcut => shortcut.slice(1, 3)), ...Viewer.keys]
      .flatMap(([keys, meaning]) => [make("dt", {}, keys), make("dd", {}, meaning)]));
  window.addEventListener("keydown", onKey);
  window.addEventListener("pointerdown", () => {
    app.isByPointer = true;
    app.oldNotice = byId("notice").textContent;
  }, true);
  for (const kind of ["click", "keydown"]) window.addEventListener(kind, dropOldNotice, true);
  window.addEventListener("focus", () => recipe.refresh());
  byId("text-dialog").addEventListener("close", () => showConflicts(recipe));
  // The stripes would be in the way of a value, and come back with the next look at the selection.
  const isSelecting = target => target.closest(".head, .selects, .adder");
  const isValue = target => target.matches(".control:not(.selects) *");
  byId("panel").addEventListener("input", ({target}) => isValue(target) && app.stage.setJudging(true));
  byId("panel").addEventListener("click", ({target}) => isSelecting(target) && app.stage.setJudging(false), true);
  window.addEventListener("beforeunload", event => recipe.isAtRisk && event.preventDefault());
  for (const kind of ["input", "change", "focusout"])
    window.addEventListener(kind, ({target}) => { app.typedInto = kind === "input" && target.value ? target : null; });
  for (const kind of ["focusin", "pointerover"]) {
    byId("panel").addEventListener(kind, ({target}) => {
      const helped = target.closest("[data-help]");
      if (helped) byId("help").textContent = helped.dataset.help;
    });
  }
}

async function start() {
  const [about, disk, looks] = await Promise.all(
      [ask("start"), ask("disk", {frame: 0}), fetch("looks.json").then(response => response.json())]);
  byId("name").textContent = byId("name").title = about.recipe;
  const isOption = param => param.group === "Options";
  app.types = about.effects.map(type => ({...type, hasStyles: type.objects.some(isOption)}));
  Object.assign(app, {looks, tell, flags: about.flags, words: message => pageWords(message, about.passes)});
  app.recipe = new Recipe(showRecipe, tell);
  app.text = new TextView(app.recipe);
  app.timeline = new Timeline(app.recipe, () => app.stage.redraw());
  app.timeline.setFrames(disk.frames, disk.isSequence);
  app.stack = new Stack(app);
  app.picker = new Picker(app);
  app.stage = new Stage(app, showPanel);
  app.passControls = about.passes.map(param => controlFor(app, param, ["passes"]));
  byId("passes").append(...app.passControls.map(control => control.element));
  listen();
  await app.recipe.start();
  await app.stage.update();
  watchDisk();
}

whileBusy(start);
