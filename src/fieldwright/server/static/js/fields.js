// The form for a record: single values, groups, and tables whose rows can be added and removed.

import { $, confidenceTone, count, fill, h, icon, iconButton, percent, remark, title } from "./dom.js";
import { blank, isCorrected, isLeaf, leaves, walk, withoutEmptyRows } from "./record.js";

const YES_OR_NO = [true, false];

export class Form {
  #record;
  #actions;
  /** For each node: `box` around it, `notes` for its problems, and for a leaf its `control` and `badge`. */
  #views = new WeakMap();
  active = null;

  /** `actions` has `choose(leaf)`, `type(leaf, text)`, `set(leaf, value)` and `changeRows()`. */
  constructor(record, actions) {
    this.#record = record;
    this.#actions = actions;
    fill(
      $("fields"),
      record.children.map((node) => this.#node(node)),
    );
  }

  focus(leaf = this.active) {
    this.#views.get(leaf)?.control.focus();
  }

  /** Choose the leaf that most needs a look. */
  begin(takeFocus) {
    const all = leaves(this.#record);
    const failing = all.find((leaf) => this.#views.get(leaf).box.classList.contains("failing"));
    const found = all.filter((leaf) => leaf.found && !isCorrected(leaf));
    const leaf = failing ?? found.sort((one, other) => one.found.confidence - other.found.confidence)[0] ?? all[0];
    $("form").scrollTop = 0;
    if (leaf) this.#activate(leaf);
    if (takeFocus) this.focus();
  }

  /** Show a leaf's value and state anew. */
  update(leaf) {
    const { box, control, badge } = this.#views.get(leaf);
    control.value = shownValue(leaf);
    const tone = isCorrected(leaf) ? "corrected" : leaf.found ? confidenceTone(leaf.found.confidence) : "absent";
    box.dataset.tone = tone;
    const extracted = `Extracted: ${leaf.original ?? "nothing"}`;
    control.title = isCorrected(leaf) ? extracted : leaf.found ? `${percent(leaf.found.confidence)} confident` : "";
    const undo = h("button", { className: "badge corrected", title: extracted }, icon("undo"), "Undo");
    undo.ariaLabel = `Undo ${control.ariaLabel}`;
    undo.onclick = () => {
      this.focus(leaf);
      this.#actions.set(leaf, leaf.original);
    };
    const sureness = leaf.found && h("span", { className: `badge ${tone}` }, percent(leaf.found.confidence));
    fill(badge, isCorrected(leaf) ? undo : sureness);
  }

  /** Put each problem on its field, and those of the whole record above the form. */
  showProblems(errors, warnings) {
    const byPath = new Map(
      [...walk(withoutEmptyRows(this.#record))].map(([node, path]) => [path, node.source ?? node]),
    );
    const nodes = [...walk(this.#record)].map(([node]) => node).filter((node) => this.#views.has(node));
    for (const { box, notes, control } of nodes.map((node) => this.#views.get(node))) {
      box.classList.remove("failing");
      control?.removeAttribute("aria-invalid");
      fill(notes);
    }
    fill($("remarks"));
    const settled = (node) => node && isLeaf(node) && isCorrected(node);
    for (const node of nodes) if (node.misread) this.#note(node, "bad", node.misread);
    for (const { path, message } of errors) this.#note(byPath.get(path), "bad", message);
    for (const { path, message } of warnings) {
      if (!settled(byPath.get(path))) this.#note(byPath.get(path), "unsure", message);
    }
  }

  #note(node, tone, message) {
    const view = this.#views.get(node);
    (view?.notes ?? $("remarks")).append(remark(tone, message));
    if (!view || tone !== "bad") return;
    view.box.classList.add("failing");
    view.control?.setAttribute("aria-invalid", "true");
  }

  #node(node) {
    const name = title(node.field.name);
    if (isLeaf(node)) {
      const { control, badge, notes } = this.#leaf(node, name, h("div", { className: "field" }));
      const label = h("span", { title: node.field.description, onclick: () => control.focus() }, name);
      return fill(this.#views.get(node).box, label, control, badge, notes);
    }
    const [box, notes] = [h("section", { className: "group" }), h("div")];
    this.#views.set(node, { box, notes });
    if (node.items) return this.#list(node);
    return fill(
      box,
      h("h3", {}, name),
      notes,
      node.children.map((child) => this.#node(child)),
    );
  }

  #leaf(leaf, label, box, notes = h("div", { className: "notes" })) {
    const options = choicesOf(leaf.field);
    const control = options
      ? h(
          "select",
          {},
          h("option", { value: "" }, "—"),
          options.map((choice, value) => h("option", { value }, `${choice}`)),
        )
      : h("textarea", { rows: 1, placeholder: "—", spellcheck: false });
    control.ariaLabel = label;
    control.onfocus = () => this.#activate(leaf);
    control.onchange = () =>
      options
        ? this.#actions.set(leaf, options[control.value] ?? null)
        : this.#actions.type(leaf, control.value.trim());
    control.onkeydown = (event) => this.#press(leaf, event);
    box.classList.toggle("active", leaf === this.active);
    this.#views.set(leaf, { box, control, notes, badge: h("span", { className: "sureness" }) });
    this.update(leaf);
    return this.#views.get(leaf);
  }

  #press(leaf, event) {
    if (event.ctrlKey || event.metaKey || event.isComposing) return;
    if (event.altKey && event.code === "KeyZ") {
      event.preventDefault();
      this.#actions.set(leaf, leaf.original);
    } else if (event.key === "Enter") {
      event.preventDefault();
      const all = leaves(this.#record);
      const next = all[all.indexOf(leaf) + (event.shiftKey ? -1 : 1)];
      if (next) this.focus(next);
      else $("approve").focus();
    }
  }

  #activate(leaf) {
    this.#views.get(this.active)?.box.classList.remove("active");
    this.active = leaf;
    this.#views.get(leaf).box.classList.add("active");
    this.#actions.choose(leaf);
  }

  #list(list) {
    const { box, notes } = this.#views.get(list);
    const name = title(list.field.name);
    const add = h("button", { className: "quiet", ariaLabel: `Add a row to ${name}` }, icon("plus"), "Add row");
    add.onclick = () => {
      list.items.push(blank(list.field.item));
      this.#rowsChanged(list);
      this.focus(leaves(list.items.at(-1))[0]);
    };
    const heading = h("h3", {}, name, h("small", {}, count(list.items.length, "row")), add);
    return fill(box, heading, notes, list.items.length > 0 && this.#table(list, name));
  }

  #table(list, name) {
    const { item } = list.field;
    const columns = item.type === "object" ? item.children : [item];
    const headings = columns.map((field) => h("th", { className: columnClass(field) }, title(field.name)));
    const head = item.type === "object" && h("thead", {}, h("tr", {}, headings, h("td")));
    const rows = list.items.map((row, index) => this.#row(list, row, `${name} ${index + 1}`));
    return h("div", { className: "table" }, h("table", {}, head, rows));
  }

  #row(list, row, name) {
    const [box, notes] = [h("tbody"), h("td", { colSpan: (row.children?.length ?? 1) + 1, className: "notes" })];
    this.#views.set(row, { box, notes });
    const cells = (row.children ?? [row]).map((node) => {
      const cell = h("td", { className: columnClass(node.field) });
      if (!isLeaf(node)) return fill(cell, this.#node(node));
      const label = node === row ? name : `${name} ${title(node.field.name)}`;
      return fill(cell, this.#leaf(node, label, cell, notes).control);
    });
    const remove = iconButton("close", `Remove ${name}`, () => {
      list.items.splice(list.items.indexOf(row), 1);
      if (leaves(row).includes(this.active)) this.active = null;
      this.#rowsChanged(list);
      this.#views.get(list).box.querySelector("button").focus();
    });
    return fill(box, h("tr", {}, cells, h("td", { className: "remove" }, remove)), h("tr", {}, notes));
  }

  #rowsChanged(list) {
    for (const leaf of leaves(list)) delete leaf.misread;
    this.#list(list);
    this.#actions.changeRows();
  }
}

function choicesOf(field) {
  return field.choices.length ? field.choices : field.type === "boolean" ? YES_OR_NO : null;
}

function shownValue({ field, value }) {
  if (value === null) return "";
  if (choicesOf(field)) return choicesOf(field).indexOf(value);
  const inCents = field.kind === "amount" && typeof value === "number" && Number(value.toFixed(2)) === value;
  return inCents ? value.toFixed(2) : `${value}`;
}

function columnClass(field) {
  return ["number", "integer"].includes(field.type) ? "numeric" : "";
}
