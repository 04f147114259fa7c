/* global entriesOf, inWords, plainEntries */
/* exported overridesOf */
"use strict";

/**
 * What keeps a key of an effect, or of one of its `objects`, from the picture: null, or {text, links, isWhole}. Each
 * link is {text, path}. `path` is the key's own, and `type` describes the effect.
 */
function overridesOf(effect, type, path) {
  const key = path[path.length - 1], table = path.slice(0, 2), isOwn = path.length === 3;
  const link = other => ({text: other, path: [...table, other]});
  const replacing = Object.keys(type.replaces).filter(other => effect[other] && type.replaces[other].includes(key));
  if (replacing.length > 0)
    return {text: `Unused while there is a ${inWords(replacing)}:`, links: replacing.map(link), isWhole: true};
  if (!isOwn && (path[2] !== "objects" || entriesOf(effect, "objects")[path[3]].restyle)) return null;

  // A colour and a surface colour stand in for each other.
  const pairs = type.params.map(({name, excludes}) => [name, excludes]).filter(pair => pair.includes(key));
  const kin = [key, ...pairs.flat()];
  const linksInto = (list, word) => entriesOf(effect, list).flatMap((entry, i) =>
    kin.filter(other => other in entry).slice(0, 1)
        .map(other => ({text: `${word} ${i + 1}`, path: [...table, list, i, other]})));
  const sets = type.lines.some(param => param.name === key) ? linksInto("lines", "set") : [];
  if (sets.length > 0 && key === "sources") return {text: "These add to the sources of", links: sets, isWhole: false};
  if (sets.length > 0) {
    const isWhole = sets.length === entriesOf(effect, "lines").length && effect.sources === undefined;
    return {text: isWhole ? "Overridden by" : "Partly overridden by", links: sets, isWhole};
  }
  const entries = plainEntries(effect), isStyle = type.objects.some(param => param.name === key && param.group);
  const isWhole = isOwn && isStyle && effect.select === undefined && effect.mask === undefined && entries.length > 0 &&
      entries.every(entry => kin.some(other => other in entry));
  return isWhole ? {text: "Overridden by", links: linksInto("objects", "style"), isWhole} : null;
}
