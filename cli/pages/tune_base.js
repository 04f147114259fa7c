/* exported byId, make, iconButton, ask, Latest, valueAt, listOf, isTable */
/* exported entriesOf, nameOf, inWords, setText, typedText */
"use strict";

const byId = id => document.getElementById(id);

/** Strings among the children become text. Properties with a dash, and `role`, are attributes. */
function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  if (tag === "button") element.type = "button";
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children.filter(Boolean));
  return element;
}

function iconButton(className, sign, title, onclick, properties = {}) {
  return make("button", {className: `icon ${className}`, title, "aria-label": title, onclick, ...properties}, sign);
}

/** One of the requests of core/tune/session.h. It never rejects: a failure is the answer's `error`. */
async function ask(verb, request = {}) {
  let bytes;
  try {
    const response = await fetch(verb, {method: "POST", body: new Blob([JSON.stringify(request)])});
    if (response.status === 413) return {error: "The recipe is too large."};
    if (response.ok) bytes = new Uint8ClampedArray(await response.arrayBuffer());
  } catch (error) {
    bytes = null;
  }
  byId("offline").hidden = Boolean(bytes);
  if (!bytes) return {error: "limn tune does not answer.", isOffline: true};
  const lineEnd = bytes.indexOf(10), answer = JSON.parse(new TextDecoder().decode(bytes.subarray(0, lineEnd)));
  if (bytes.length > lineEnd + 1) answer.pixels = bytes.subarray(lineEnd + 1);
  return answer;
}

/** Runs a job one at a time. However often it is asked for meanwhile, it then runs once more. */
class Latest {
  constructor(job) {
    this._job = job;
    this._running = null;
    this.isStale = false;
  }

  /** The promise is kept once no more runs are wanted. */
  run() {
    this.isStale = true;
    if (!this._running) this._running = this._drain();
    return this._running;
  }

  // The page is busy for as long as any job runs.
  async _drain() {
    Latest.running = (Latest.running || 0) + 1;
    document.body.setAttribute("aria-busy", true);
    try {
      while (this.isStale) {
        this.isStale = false;
        await this._job();
      }
    } finally {
      this._running = null;
      document.body.setAttribute("aria-busy", --Latest.running > 0);
    }
  }
}

const isTable = value => value !== null && typeof value === "object" && !Array.isArray(value);

/** Undefined if any step of the path is missing. */
const valueAt = (tree, path) => path.reduce((node, step) => node == null ? undefined : node[step], tree);

/** A key that may hold one value or a list, as a list of texts. */
const listOf = value => value === undefined ? [] : [].concat(value).map(String);

/** A key that holds a list of tables, or else an empty list. */
const entriesOf = (table, key) => Array.isArray(table[key]) && table[key].every(isTable) ? table[key] : [];

const nameOf = effect => String(effect.name || effect.type || "effect");

/** "a, b and c". */
const inWords = (items, last = "and") =>
  [items.slice(0, -1).join(", "), ...items.slice(-1)].filter(Boolean).join(` ${last} `);

/** Leaves an element alone if it has that text, so that an alert is not read out again, nor a selection lost. */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Without the quotes that a shell or a recipe would need. */
const typedText = field => field.value.trim().replace(/^(["'])(.*)\1$/, "$2");
