// A document's form, as the server keeps it, joined with its schema and its extraction.
//
// A node has `keys` (names and row ids), an `id` made of them, its `field`, and `children`, `rows` or a `value`.
// An extracted row's id is its index in the extraction, so the keys also lead to a value's evidence.

export const idOf = (keys) => JSON.stringify(keys);
export const isLeaf = (node) => !node.children && !node.rows;
export const leaves = (node) => [...walk(node)].filter(isLeaf);
export const isCorrected = (leaf) => leaf.value !== leaf.original;
export const isFilled = (node) => leaves(node).some((leaf) => leaf.value !== null);
export const spansOf = (found) => (found?.evidence ?? []).map(({ start, end }) => [start, end]);

const own = (table, key) => (table && Object.hasOwn(table, key) ? table[key] : null);

/** The tree of a stored document, with the values of this form. */
export function buildRecord({ outline, result }, form) {
  function build(field, keys, node, original, inRemovedRow) {
    const removed = inRemovedRow || Boolean(node?.removed);
    const common = { field, keys, id: idOf(keys), removed };
    const inner = (field, key, node) => build(field, [...keys, key], node, own(original, key), removed);
    if (field.item) return { ...common, rows: (node?.rows ?? []).map((row) => inner(field.item, row.id, row)) };
    if (field.type === "object") {
      return {
        ...common,
        children: field.children.map((each) => inner(each, each.name, own(node?.fields, each.name))),
      };
    }
    const [found, alternatives] = [result.fields, result.alternatives].map((table) => own(table, pathOf(keys)));
    return { ...common, value: node?.value ?? null, spans: node?.spans, original, found, alternatives };
  }
  return build({ type: "object", children: outline }, [], form, result.data, false);
}

export function* walk(node) {
  yield node;
  for (const inner of node.children ?? node.rows ?? []) yield* walk(inner);
}

/** Keys as a path, such as `line_items[0].total`. */
export function pathOf(keys) {
  return keys.map((key, at) => (typeof key === "number" ? `[${key}]` : at ? `.${key}` : key)).join("");
}

/** Each node's path in the data, which has no removed or empty rows, with its id. */
export function* dataPaths(node, keys = []) {
  yield [pathOf(keys), node.id];
  for (const child of node.children ?? []) yield* dataPaths(child, [...keys, child.field.name]);
  const kept = (node.rows ?? []).filter((row) => leaves(row).some((leaf) => !leaf.removed && leaf.value !== null));
  for (const [index, row] of kept.entries()) yield* dataPaths(row, [...keys, index]);
}

/** Where a leaf's value stands in the text, as [start, end] pairs. */
export function evidence(leaf) {
  return leaf.spans ?? (isCorrected(leaf) ? [] : spansOf(leaf.found));
}

/** A copy of a form as it will be once the server has made these changes. */
export function withChanges(form, changes) {
  const copy = structuredClone(form);
  for (const { action, keys, value, spans, before } of changes) {
    const node = reach(copy, action === "add" ? keys.slice(0, -1) : keys);
    if (!node) continue;
    if (action === "add") {
      const at = (id) => (node.rows ??= []).findIndex((row) => row.id === id);
      if (at(keys.at(-1)) < 0) node.rows.splice(at(before) < 0 ? node.rows.length : at(before), 0, { id: keys.at(-1) });
    } else if (action !== "set") node.removed = action === "remove";
    else if (value !== undefined) Object.assign(node, { value, spans });
  }
  return copy;
}

function reach(node, keys) {
  for (const key of keys) {
    if (typeof key === "number") node = node?.rows?.find((row) => row.id === key);
    else if (node) node = (node.fields = { ...node.fields, [key]: own(node.fields, key) ?? {} })[key];
  }
  return node;
}
