// A document's data as a tree that can be edited. Each leaf remembers what was extracted for it, and from where.
//
// A node is { field, children } for an object, { field, items } for a list, and otherwise
// { field, value, original, found, spans }, where `spans` are the words that a reviewer picked.

import { stringify } from "./json.js";

/** The tree of a document as the server gives it. */
export function buildRecord({ outline, data, result, spans }) {
  function build(field, value, path, original, originalPath) {
    if (field.item) {
      const origins = align(value ?? [], original ?? []);
      const items = origins.map((origin, index) =>
        build(field.item, value[index], `${path}[${index}]`, original?.[origin], `${originalPath}[${origin}]`),
      );
      return { field, items };
    }
    if (field.type === "object") {
      const children = field.children.map((child) => {
        const { name } = child;
        return build(child, value?.[name], join(path, name), original?.[name], join(originalPath, name));
      });
      return { field, children };
    }
    const own = (table, key) => (Object.hasOwn(table, key) ? table[key] : null);
    return {
      field,
      value,
      original: original ?? null,
      found: own(result.fields, originalPath),
      spans: own(spans, path),
    };
  }
  return build({ type: "object", children: outline }, data, "", result.data, "");
}

export function blank(field) {
  if (field.item) return { field, items: [] };
  if (field.type === "object") return { field, children: field.children.map(blank) };
  return { field, value: null, original: null, found: null, spans: null };
}

/** Every node with its path, such as `line_items[0].total`. */
export function* walk(node, path = "") {
  yield [node, path];
  for (const child of node.children ?? []) yield* walk(child, join(path, child.field.name));
  for (const [index, item] of (node.items ?? []).entries()) yield* walk(item, `${path}[${index}]`);
}

export const isLeaf = (node) => !node.children && !node.items;
export const leaves = (node) => [...walk(node)].map(([each]) => each).filter(isLeaf);
export const isCorrected = (leaf) => leaf.value !== leaf.original;

/** Where a leaf's value stands in the text, as [start, end] pairs. */
export function evidence(leaf) {
  if (leaf.spans) return leaf.spans;
  return isCorrected(leaf) ? [] : (leaf.found?.evidence ?? []).map(({ start, end }) => [start, end]);
}

/** The record as the server takes it. Rows that are still empty are left out. */
export function serialise(record) {
  const kept = withoutEmptyRows(record);
  const picked = [...walk(kept)].filter(([node]) => node.spans);
  return { data: dataOf(kept), spans: Object.fromEntries(picked.map(([leaf, path]) => [path, leaf.spans])) };
}

/** A copy of the lists and objects that shares its leaves with the record. */
export function withoutEmptyRows(node) {
  if (node.children) return { ...node, source: node, children: node.children.map(withoutEmptyRows) };
  if (!node.items) return node;
  const filled = node.items.filter((item) => leaves(item).some((leaf) => leaf.value !== null));
  return { ...node, source: node, items: filled.map(withoutEmptyRows) };
}

function dataOf(node) {
  if (node.items) return node.items.map(dataOf);
  return node.children
    ? Object.fromEntries(node.children.map((child) => [child.field.name, dataOf(child)]))
    : node.value;
}

function join(path, name) {
  return path ? `${path}.${name}` : name;
}

/** For each item, the index of the extracted item that it came from, or -1, since rows may have come and gone. */
function align(items, originals) {
  const origins = items.map((item, index) => (same(item, originals[index]) ? index : -1));
  const unused = new Set(originals.keys()).difference(new Set(origins));
  return origins.map((origin, index) => {
    if (origin >= 0) return origin;
    let most = 0;
    for (const candidate of unused) {
      const shared = likeness(items[index], originals[candidate]);
      if (shared > most) [origin, most] = [candidate, shared];
    }
    unused.delete(origin);
    return origin;
  });
}

function likeness(item, other) {
  if (item === null || typeof item !== "object") return Number(item === other);
  return Object.keys(item).filter((key) => item[key] !== null && same(item[key], other?.[key])).length;
}

function same(one, other) {
  return stringify(one) === stringify(other);
}
