/* global listOf, entriesOf, inWords */
/* exported pageWords, plainEntries, isOnEverything, describeSelection, describeTable */
// What the page says about recipes and about limn's messages.
"use strict";

/** limn's messages name flags, where the page has controls. `passes` are the params under Passes and colour. */
function pageWords(message = "", passes = []) {
  let namesPass = false;
  const text = message.replace(/ \(limn inspect [^)]*\)|; limn inspect [^;]*/g, "")
      .replace(/(^|[\s(])--([a-z][a-z-]*)/g, (whole, before, name) => {
        namesPass = namesPass || passes.some(param => param.name === name);
        return `${before}\u201c${name}\u201d`;
      });
  return namesPass ? `${text} (see Passes and colour)` : text;
}

/** The entries of `objects` that select, and do not merely restyle. */
const plainEntries = effect => entriesOf(effect, "objects").filter(entry => !entry.restyle);

/** But for what it excludes. */
const isOnEverything = (effect, type) => Boolean(type) && !effect.invert && plainEntries(effect).length === 0 &&
    [effect.select, effect.mask].flatMap(listOf).length === 0 &&
    (!type.needsSelection || type.insteadOfSelection.some(key => key in effect));

/** Of an effect's own keys, or of one of its `objects`. Empty if it names nothing. */
function describeTable(table) {
  const named = [table.select, table.mask].flatMap(listOf).map(name => name === "*" ? "all objects" : name).join(", ");
  const excluded = listOf(table.exclude).join(", ");
  if (!named) return !excluded || table.invert ? excluded : `all but ${excluded}`;
  if (table.invert) return `all but ${named}${excluded && `; and ${excluded}`}`;
  return `${named}${excluded && ` but not ${excluded}`}`;
}

function describeSelection(effect, type) {
  const entries = plainEntries(effect), hasOwn = effect.select !== undefined || effect.mask !== undefined;
  const parts = [...new Set([...hasOwn || entries.length === 0 ? [effect] : [], ...entries].map(describeTable))];
  const excluded = !hasOwn && entries.length > 0 ? listOf(effect.exclude) : [];
  const styles = entriesOf(effect, "objects").length - entries.length;
  return (parts.filter(Boolean).join(", ") || (isOnEverything(effect, type) ? "everything" : "nothing")) +
      (excluded.length > 0 ? ` but not ${inWords(excluded, "or")}` : "") +
      (styles > 0 ? ` \u00b7 ${styles} style${styles > 1 ? "s" : ""}` : "");
}
