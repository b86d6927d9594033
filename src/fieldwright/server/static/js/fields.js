// The form for a record: single values, groups and tables. Elements are kept from one rendering to the next, so that
// nothing that is typed, selected or focused is disturbed.

import * as controls from "./controls.js";
import { $, count, fill, h, icon, iconButton, remark, title } from "./dom.js";
import { stringify } from "./json.js";
import { idOf, isCorrected, isFilled, isLeaf, leaves, walk } from "./record.js";

export class Form {
  #edits;
  #actions;
  /** By node id: its latest `node`, the `box` around it, its `notes`, and what else its kind has. */
  #views = new Map();
  #rowViews = new Map();
  #state;
  #activeId = null;

  /** `actions` has `choose()` for a new active leaf or value, `type()` for each key, and `preview(spans)`. */
  constructor(edits, actions) {
    this.#edits = edits;
    this.#actions = actions;
  }

  /** The leaf that a click on the document fills. */
  get active() {
    const leaf = this.#views.get(this.#activeId)?.node;
    return leaf && !leaf.removed ? leaf : null;
  }

  /** `problems` has a list of [tone, message] for a node's id. */
  render(record, problems, isLocked) {
    this.#state = { record, problems, isLocked };
    arrange(
      $("fields"),
      record.children.map((node) => this.#node(node)),
    );
  }

  focus(leaf = this.active) {
    this.#views.get(leaf?.id)?.control.focus();
  }

  /** Go to what these keys lead to. */
  reveal(keys) {
    const node = [...walk(this.#state.record)].find(({ id }) => id === idOf(keys));
    if (node) this.#show(leaves(node)[0], true);
  }

  /** Choose the leaf that most needs a look. */
  begin(takeFocus) {
    const all = this.#usable();
    const within = (selector) => all.filter((leaf) => this.#views.get(leaf.id).box.closest(selector));
    const sureness = (leaf) => (leaf.found && !isCorrected(leaf) ? leaf.found.confidence : 2);
    const leastSure = (some) => some.toSorted((one, other) => sureness(one) - sureness(other))[0];
    $("form").scrollTo(0, 0);
    this.#show(within(".failing:not(.group)")[0] ?? leastSure(within(".failing")) ?? leastSure(all), takeFocus);
  }

  #usable() {
    return leaves(this.#state.record).filter((leaf) => !leaf.removed);
  }

  #show(leaf, takeFocus) {
    const view = this.#views.get(leaf?.id);
    if (!view) return;
    this.#activate(leaf);
    view.box.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (takeFocus) view.control.focus();
  }

  #activate(leaf) {
    this.#views.get(this.#activeId)?.box.classList.remove("active");
    this.#activeId = leaf.id;
    this.#views.get(leaf.id).box.classList.add("active");
    this.#actions.choose();
  }

  #node(node) {
    const name = title(node.field.name);
    if (isLeaf(node)) {
      const view = this.#leaf(node, name, () => h("div", { className: "field" }));
      view.label ??= h("span", { title: node.field.description, onclick: () => view.control.focus() }, name);
      return arrange(view.box, [view.label, view.control, view.badge, view.notes]);
    }
    const view = viewOf(this.#views, node, () => ({ box: h("section", { className: "group" }), notes: h("div") }));
    this.#note(view, node);
    if (node.rows) return this.#list(view, name);
    view.heading ??= h("h3", {}, name);
    return arrange(view.box, [view.heading, view.notes, ...node.children.map((child) => this.#node(child))]);
  }

  #note({ box, notes }, node) {
    const problems = this.#state.problems.get(node.id) ?? [];
    box.classList.toggle(
      "failing",
      problems.some(([tone]) => tone === "bad"),
    );
    if (problems.length || notes.firstChild) {
      fill(
        notes,
        problems.map((problem) => remark(...problem)),
      );
    }
  }

  #leaf(leaf, label, buildBox) {
    const view = viewOf(this.#views, leaf, () => this.#buildLeaf(leaf, buildBox()));
    const [edits, { box, control, notes }] = [this.#edits, view];
    const [draft, conflict] = [edits.drafts.get(leaf.id), edits.conflicts.get(leaf.id)];
    const unread = edits.waiting.findLast(({ keys }) => idOf(keys) === leaf.id);
    const text = draft?.text ?? (unread?.value === undefined ? unread?.typed : null) ?? controls.controlValue(leaf);
    if (control.value !== text) {
      control.value = text;
      if (control === document.activeElement) control.select?.();
    }

    const isLocked = this.#state.isLocked || leaf.removed;
    const [problems, isTheirs] = [this.#state.problems.get(leaf.id), edits.theirs.ids.has(leaf.id)];
    const shown = stringify([
      leaf.value,
      leaf.spans,
      leaf.removed,
      draft?.refusal,
      conflict,
      problems,
      label,
      isLocked,
      isTheirs,
    ]);
    if (shown === view.shown) return view;
    view.shown = shown;
    Object.assign(control, { ariaLabel: label, readOnly: isLocked, title: controls.hint(leaf) });
    control.disabled = leaf.removed || (isLocked && !control.select);
    box.dataset.tone = controls.toneOf(leaf);
    box.classList.toggle("theirs", isTheirs);
    if (isTheirs) control.title = `Changed by someone else. ${control.title}`;
    fill(view.badge, !draft?.refusal && !conflict && controls.badge(leaf, label, edits, isLocked));
    this.#note(view, leaf);
    if (draft?.refusal) notes.prepend(controls.refusal(leaf, draft.refusal, edits));
    if (conflict) notes.prepend(controls.conflict(leaf, conflict, edits));
    if (leaf.alternatives && !isLocked) notes.append(controls.alternatives(leaf, edits, this.#actions.preview));
    if (draft?.refusal || conflict) box.classList.add("failing");
    control.ariaInvalid = box.classList.contains("failing");
    return view;
  }

  #buildLeaf({ id, field }, box) {
    const [control, choices] = [controls.buildControl(field), controls.choicesOf(field)];
    const leaf = () => this.#views.get(id).node;
    // A field keeps its draft and its caret while another window has the keyboard.
    let isAway = false;
    control.onfocus = () => {
      if (!isAway) control.select?.();
      if (id !== this.#activeId) this.#activate(leaf());
    };
    control.onblur = () => (isAway = control === document.activeElement) || this.#edits.commit(leaf());
    control.onclick = () => this.#actions.choose();
    control.oninput = () => {
      if (choices) return this.#edits.set(leaf(), choices[control.value] ?? null);
      this.#edits.type(leaf(), control.value);
      this.#actions.type();
    };
    control.onkeydown = (event) => this.#press(leaf(), event);
    const [badge, notes] = [h("span", { className: "sureness" }), h("div", { className: "notes" })];
    for (const part of [badge, notes]) {
      part.onclick = ({ target }) => target.closest("button") && this.#show(leaf(), true);
    }
    return { box, control, badge, notes };
  }

  #press(leaf, event) {
    const { key, code, altKey, shiftKey, repeat } = event;
    if (event.ctrlKey || event.metaKey || event.isComposing) return;
    if (key === "Escape" && this.#edits.drafts.has(leaf.id)) this.#edits.discard(leaf);
    else if (key === "Enter" && !altKey) this.#advance(leaf, shiftKey ? -1 : 1, repeat);
    else if (!altKey || this.#state.isLocked || repeat) return;
    else if (code === "KeyZ") this.#edits.set(leaf, leaf.original);
    else if (/^Digit[1-9]$/.test(code) && leaf.alternatives?.[code.at(-1) - 1]) {
      controls.chooseAlternative(leaf, leaf.alternatives[code.at(-1) - 1], this.#edits);
      this.#actions.choose();
    } else return;
    event.preventDefault();
  }

  /** A key that is held down stops at the last field. */
  #advance(leaf, distance, isHeld) {
    this.#edits.commit(leaf);
    const all = this.#usable().filter(({ id }) => !this.#views.get(id).control.disabled);
    const next = all[all.findIndex(({ id }) => id === leaf.id) + distance];
    if (next) this.focus(next);
    else if (distance > 0 && !isHeld) $("approve").focus();
  }

  #list(view, name) {
    const { node: list, box, notes } = view;
    if (!view.heading) {
      const { item } = list.field;
      const columns = item.children.filter((field) => !["object", "array"].includes(field.type));
      const headings = columns.map((field) => h("th", { className: columnClass(field) }, title(field.name)));
      view.head = columns.length > 0 && h("thead", {}, h("tr", {}, headings, h("td")));
      view.table = h("table");
      view.count = h("small");
      view.add = h("button", { className: "quiet", ariaLabel: `Add a row to ${name}` }, icon("plus"), "Add row");
      view.add.onclick = () => this.#add(view.node);
      view.heading = h("h3", {}, name, view.count, view.add);
    }
    const inConflict = (row) =>
      leaves(row).some(({ id }) => this.#edits.conflicts.has(id) || this.#edits.drafts.has(id));
    let number = 0;
    const rows = list.rows
      .filter((row) => !row.removed || isFilled(row) || inConflict(row))
      .map((row) => this.#row(view, row, `${name} ${row.removed ? number + 1 : ++number}`));
    view.count.textContent = count(number, "row");
    view.add.hidden = this.#state.isLocked || list.removed;
    arrange(view.table, [view.head, ...rows]);
    return arrange(box, [view.heading, notes, rows.length > 0 && view.table]);
  }

  #add(list, before) {
    this.reveal(this.#edits.add(list, before));
  }

  #row(listView, row, name) {
    const view = viewOf(this.#rowViews, row, () => this.#buildRow(listView, row));
    const parts = row.children ?? [row];
    const cells = parts.filter(isLeaf).map((leaf) => {
      const label = [row.removed && "Removed", name, leaf !== row && title(leaf.field.name)].filter(Boolean).join(" ");
      const cell = this.#leaf(leaf, label, () => h("td", { className: columnClass(leaf.field) }));
      arrange(cell.box, [cell.control, cell.badge]);
      return cell;
    });
    // A group or a list has no room in a cell, so it stands under its row.
    const groups = parts.filter((node) => !isLeaf(node)).map((node) => this.#node(node));
    if (!isLeaf(row)) this.#note(view, row);
    view.box.classList.toggle("removed", row.removed);
    const labels = { insert: `Insert a row above ${name}`, remove: `Remove ${name}`, restore: `Restore ${name}` };
    for (const [action, button] of Object.entries(view.buttons)) {
      button.title = button.ariaLabel = labels[action];
      button.hidden = this.#state.isLocked || listView.node.removed || row.removed !== (action === "restore");
    }
    view.name.textContent = name;
    view.underneath.colSpan = Math.max(1, cells.length) + 1;
    arrange(view.line, [...cells.map(({ box }) => box), !cells.length && view.name, view.tools]);
    arrange(view.underneath, [view.notes, ...cells.map(({ notes }) => notes), ...groups]);
    return view.box;
  }

  #buildRow(listView, { id }) {
    const row = () => this.#rowViews.get(id).node;
    const remove = () => {
      this.#edits.remove(row());
      (buttons.restore.isConnected ? buttons.restore : listView.add).focus();
    };
    const restore = () => {
      this.#edits.restore(row());
      this.reveal(row().keys);
    };
    const buttons = {
      insert: iconButton("plus", "", () => this.#add(listView.node, row())),
      remove: iconButton("close", "", remove),
      restore: iconButton("undo", "", restore),
    };
    const [line, underneath] = [h("tr"), h("td", { className: "underneath" })];
    line.onkeydown = (event) => {
      const { rows } = listView.node;
      const below = () => this.#add(listView.node, rows[rows.indexOf(row()) + Number(!event.shiftKey)]);
      const action = event.altKey && !event.repeat && { Enter: below, Delete: remove }[event.key];
      if (!action || event.defaultPrevented || buttons.remove.hidden) return;
      event.preventDefault();
      action();
    };
    const tools = h("td", { className: "tools" }, h("div", {}, Object.values(buttons)));
    return {
      box: h("tbody", {}, line, h("tr", {}, underneath)),
      line,
      underneath,
      tools,
      buttons,
      name: h("th", { scope: "row" }),
      notes: h("div"),
    };
  }
}

function viewOf(views, node, build) {
  if (!views.has(node.id)) views.set(node.id, build());
  return Object.assign(views.get(node.id), { node });
}

/** Give an element these children, without moving those that it has in this order already. */
function arrange(element, children) {
  const wanted = new Set(children.filter(Boolean));
  for (const child of [...element.children]) if (!wanted.has(child)) child.remove();
  let next = element.firstElementChild;
  for (const child of wanted) {
    if (child === next) next = next.nextElementSibling;
    else element.insertBefore(child, next);
  }
  return element;
}

function columnClass(field) {
  return ["number", "integer"].includes(field.type) ? "numeric" : "";
}
