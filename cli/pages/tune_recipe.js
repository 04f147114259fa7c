/* global ask, Latest, isTable */
/* exported Recipe */
"use strict";

/**
 * The draft, with its history. Its text is the truth, and limn makes every edit to it. After each change limn keeps it
 * on disk, and merges in what other tabs and editors have written: see core/tune/workbench.h.
 */
class Recipe {
  /** onChange() is called after each change; tell(message, isProblem) when there is something to say about one. */
  constructor(onChange, tell) {
    /** What Undo brings back. The numbers are places in the list of effects; a click serves all the `linked`. */
    this.state = {text: "", muted: [], solo: null, current: 0, linked: []};
    this.tree = {};  // Null while the text is not TOML.
    this.onDisk = null;  // The file's text; null if there is no file.
    this.conflicts = [];
    this.diskProblem = "";
    this.past = [];
    this.future = [];
    this._synced = {from: "", base: ""};
    this._choices = {};
    this._onChange = onChange;
    this._tell = tell;
    this._gesture = null;
    this._waiting = [];
    this._worker = new Latest(() => this._work());
  }

  get isDirty() {
    return this.state.text !== (this.onDisk || "");
  }

  /** Whether the tree is behind what the user has done. */
  get isBehind() {
    return this._waiting.length > 0;
  }

  /** Whether leaving the page now would lose something. */
  get isAtRisk() {
    return this.isBehind || this.state.text !== this._synced.from;
  }

  get effects() {
    const effects = this.tree && this.tree.effect;
    return Array.isArray(effects) && effects.every(isTable) ? effects : [];
  }

  /** The places of the effects that are left out of the picture. */
  get unheard() {
    const {muted, solo} = this.state;
    return [...this.effects.keys()].filter(place => solo === null ? muted.includes(place) : place !== solo);
  }

  /** Takes up the unsaved work, or else the file's text. After a reload, the history is still there. */
  start() {
    return this._queue(async () => {
      const history = this._storedHistory();
      await this._sync();
      const isReload = history && history.state.text === this.state.text;
      Object.assign(this, isReload ? history : {past: []});
      this._tell(this.isDirty && !isReload ? "Your unsaved work is back. Revert drops it." : "");
    });
  }

  /**
   * plan(tree, state) gives a list of edits when its turn comes, and may alter `state`, which is a copy. Changes of one
   * `gesture` are undone together, and one that is still waiting gives way to the next. Keys that cannot stand beside
   * the one whose path it `keeps` are taken out.
   */
  change(plan, {gesture = null, keeps} = {}) {
    return this._queue(async () => {
      if (!this.tree) return;
      const state = {...this.state}, edits = await plan(this.tree, state);
      const answer = await ask("edit", {text: state.text, edits, keeps});
      if (answer.error) return this._tell(answer.error, true);
      if (answer.text !== this.state.text) this._remember(gesture);
      this.state = {...state, text: answer.text};
      this.tree = answer.tree;
      if (answer.gaveWay) this._tell(`Took out ${answer.gaveWay.join(" and ")}, which cannot go with this change.`);
    }, gesture);
  }

  /** As change(), for a whole text that need not be TOML. */
  replace(text, gesture = null) {
    return this._queue(async () => {
      if (text === this.state.text) return;
      this._remember(gesture);
      await this._takeText(text);
    }, gesture);
  }

  endGesture() {
    return this._queue(() => { this._gesture = null; });
  }

  /** For what is no part of the text. alter(state) gives the new values. */
  arrange(alter) {
    return this._queue(() => { this.state = {...this.state, ...alter(this.state)}; });
  }

  undo() {
    return this._queue(() => this._travel(this.past, this.future));
  }

  redo() {
    return this._queue(() => this._travel(this.future, this.past));
  }

  /** Mute and solo end with it, so that the picture is that of the file. */
  save() {
    return this._queue(async () => {
      const {error} = await this._sync("save");
      if (error) this._tell(`Not saved: ${error}`, true);
      else if (this.conflicts.length > 0) this._tell("Not saved: first choose between the values below.", true);
      else this.state = {...this.state, muted: [], solo: null};
    });
  }

  /** Takes in what others have written. */
  refresh() {
    return this._queue(() => this._sync(), "refresh");
  }

  choose(conflict, takesTheirs) {
    return this._queue(() => {
      this._choices[conflict.id] = takesTheirs;
      return this._sync();
    });
  }

  async _sync(verb = "sync", reopens = false) {
    const {text} = this.state, before = this._synced;
    const answer = await ask(verb, {...before, text, choices: this._choices, reopens});
    if (answer.error) return answer;
    const hasSettled = Object.keys(this._choices).length > 0 && answer.conflicts.length === 0;
    Object.assign(this, {onDisk: answer.onDisk, conflicts: answer.conflicts, diskProblem: answer.problem});
    // Changes that are waiting were made on the text as it is, so what is new is taken in after them.
    if (answer.text !== text && this.isBehind && verb === "sync" && !hasSettled && this.past.length > 0) {
      this._synced = {from: text, base: before.base};
      return answer;
    }
    this._synced = {from: answer.from, base: answer.base};
    if (hasSettled) this._choices = {};
    if (hasSettled || answer.text !== text) this._remember(null, hasSettled && before);
    if (answer.text !== text) await this._takeText(answer.text);
    if (answer.text !== text && !hasSettled) this._tell("Took in a change that was made elsewhere.");
    return answer;
  }

  // A step that settled conflicts has what was `synced` before it, so that undoing it asks them again.
  async _travel(from, to) {
    if (from.length === 0) return;
    const {synced, ...state} = from.pop();
    to.push({...this.state, synced: synced && this._synced});
    this._gesture = null;
    await this._become(state);
    if (!synced) return;
    this._synced = synced;
    await this._sync("sync", true);
  }

  // Places mean nothing once the effects are others.
  async _takeText(text) {
    const types = () => String(this.effects.map(effect => effect.type)), before = types();
    await this._become({...this.state, text});
    if (types() !== before) this.state = {...this.state, muted: [], solo: null, linked: []};
  }

  async _become(state) {
    const answer = await ask("edit", {text: state.text, edits: []});
    this.tree = answer.tree || null;
    this.state = {...state, current: Math.max(Math.min(state.current, this.effects.length - 1), 0)};
  }

  _remember(gesture, synced = null) {
    const mostSteps = 200;
    if (!gesture || gesture !== this._gesture) this.past = [...this.past.slice(1 - mostSteps), {...this.state, synced}];
    this._gesture = gesture;
    this.future = [];
  }

  _queue(job, gesture = null) {
    if (gesture && this.isBehind && this._waiting[this._waiting.length - 1].gesture === gesture) this._waiting.pop();
    this._waiting.push({job, gesture});
    return this._worker.run();
  }

  async _work() {
    while (this.isBehind) {
      const {state} = this;
      await this._waiting.shift().job();
      this._onChange();
      if (!this.isBehind && this.state.text !== this._synced.from) {
        await this._sync();
        this._onChange();
      }
      if (this.state !== state) this._storeHistory();
    }
  }

  // A browser may refuse storage, or be full. That costs only the history.
  _storeHistory() {
    const {state, past, future} = this, steps = 20;
    const history = {state, past: past.slice(-steps), future: future.slice(-steps)};
    try {
      sessionStorage.setItem("history", JSON.stringify(history));
    } catch (error) {
      return;
    }
  }

  _storedHistory() {
    try {
      return JSON.parse(sessionStorage.getItem("history"));
    } catch (error) {
      return null;
    }
  }
}
