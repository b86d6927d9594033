// One open document: its form, the marks on its pages, and whether it is saved.

import { toast } from "./dialogs.js";
import { $, confidenceTone, fill, h, percent, remark } from "./dom.js";
import { Edits } from "./edits.js";
import { Form } from "./fields.js";
import { anchorAt } from "./picking.js";
import { schemaLabel } from "./queue.js";
import { dataPaths, evidence, isCorrected, isLeaf, leaves, pathOf, walk } from "./record.js";
import { highlight, showEvidence } from "./viewer.js";

export class Editor {
  #record;
  #isApproving = false;
  #wasEdited = false;

  /** `stored` is the document as the server gives it. */
  constructor(stored) {
    this.edits = new Edits(stored);
    this.form = new Form(this.edits, {
      choose: () => this.#choose(),
      type: () => this.#renderSaveState(),
      preview: (spans) => this.#highlight(spans),
    });
    this.edits.addEventListener("change", () => this.#render());
    this.#render();
  }

  get stored() {
    return this.edits.stored;
  }

  get isLocked() {
    return this.#isApproving || this.stored.status === "approved";
  }

  /** Whether everything is saved, once the edits under way are done. If not, the reviewer is shown what is left. */
  async settle() {
    const { edits } = this;
    if (await edits.settle()) return true;
    const [open] = [...edits.conflicts.values(), ...edits.drafts.values()];
    if (open) this.form.reveal(open.keys);
    toast(`An edit is not saved. ${open ? "Settle it" : "Wait for it, or drop it,"} before you go on.`);
    return false;
  }

  /** Fill the chosen field with words from the document. */
  pick(words) {
    if (this.isLocked) toast("This document is approved. Reopen it to change it.");
    else if (!this.form.active) toast("Choose a field first, then click its words.");
    else this.edits.pick(this.form.active, words);
  }

  /** Undo or redo. */
  async step(direction) {
    const keys = !this.isLocked && (await this.edits.step(direction));
    if (keys) this.form.reveal(keys);
  }

  /** Whether the document is now approved. The form is locked at once, so that no later key changes it. */
  async approve() {
    if (this.#isApproving) return false;
    const { times } = this.edits.theirs;
    this.#setApproving(true);
    try {
      return (await this.settle()) && (await this.edits.setStatus("approved", times));
    } finally {
      this.#setApproving(false);
    }
  }

  async reopen() {
    if (!(await this.edits.setStatus("review"))) return;
    this.form.focus();
    await this.edits.flush();
  }

  #setApproving(isApproving) {
    this.#isApproving = isApproving;
    this.edits.announce();
  }

  #choose() {
    this.#highlight();
    anchorAt(this.form.active ? evidence(this.form.active)[0]?.[0] : undefined);
    showEvidence();
  }

  #highlight(preview) {
    const all = leaves(this.#record).flatMap((leaf) => (leaf.removed ? [] : evidence(leaf)));
    highlight(all, preview ?? (this.form.active ? evidence(this.form.active) : []));
  }

  #render() {
    const { status, confidence, validation_errors: errors } = this.stored;
    const isApproved = status === "approved";
    $("schema-name").textContent = schemaLabel(this.stored);
    $("record-state").className = `badge ${isApproved ? "good" : confidenceTone(confidence)}`;
    $("record-state").textContent = isApproved ? "Approved" : `${percent(confidence)} confident`;
    $("approve").hidden = isApproved;
    $("reopen").hidden = $("locked").hidden = !isApproved;
    $("extract-anyway").hidden = isApproved || !errors.some(({ code }) => code === "wrong_document_type");
    $("undo").disabled = this.isLocked || !(this.edits.history.undo.length || this.edits.waiting.length);
    $("redo").disabled = this.isLocked || !this.edits.history.redo.length;

    this.#record = this.edits.record();
    const problems = this.#problems();
    fill(
      $("remarks"),
      problems.get(null)?.map((problem) => remark(...problem)),
    );
    this.form.render(this.#record, problems, this.isLocked);
    this.#renderSaveState();
    this.#renderFailure();
    this.#highlight();
  }

  /** By node id, or null for the whole record. An error's path is one in the data, and a warning's in the extraction. */
  #problems() {
    const { validation_errors: errors, result } = this.stored;
    const inData = new Map(dataPaths(this.edits.record([])));
    const inResult = new Map([...walk(this.#record)].map((node) => [pathOf(node.keys), node]));
    const problems = new Map();
    const add = (id, ...problem) => problems.set(id ?? null, [...(problems.get(id ?? null) ?? []), problem]);
    for (const { path, message } of errors) add(path ? inData.get(path) : null, "bad", message);
    if (result.partial) add(null, "unsure", "Only part of the document was extracted.");
    for (const { path, message } of result.warnings) {
      const node = path ? inResult.get(path) : null;
      if (!node?.removed && !(node && isLeaf(node) && isCorrected(node))) add(node?.id, "unsure", message);
    }
    return problems;
  }

  #renderSaveState() {
    const { isSaved, failure, drafts, conflicts } = this.edits;
    const isStuck = failure || conflicts.size > 0 || [...drafts.values()].some((draft) => draft.refusal);
    this.#wasEdited ||= !isSaved;
    const state = isStuck ? "Not saved" : drafts.size ? "Editing…" : isSaved ? "Saved" : "Saving…";
    $("save-state").textContent = this.#wasEdited ? state : "";
    $("save-state").className = isStuck ? "bad" : "";
  }

  #renderFailure() {
    const { failure } = this.edits;
    const isApproved = this.stored.status === "approved";
    $("unsaved").hidden = !failure;
    const reason = isApproved
      ? "Someone else has approved this document, so your edit is not saved."
      : `${failure?.message} Your edit is kept, and will be saved as soon as it can be.`;
    // Building it again would take the focus from its buttons.
    if (!failure) return fill($("unsaved"));
    if ($("unsaved").firstChild?.textContent === reason) return;
    const [label, onclick] = isApproved
      ? ["Reopen and save", () => this.reopen()]
      : ["Try now", () => this.edits.flush()];
    fill(
      $("unsaved"),
      h("span", {}, reason),
      h("button", { onclick }, label),
      h("button", { onclick: () => this.edits.dropWaiting() }, "Drop my edit"),
    );
  }
}
