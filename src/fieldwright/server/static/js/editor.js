// One open document: its edits are read, saved in order, and checked by the server.

import { api } from "./api.js";
import { toast } from "./dialogs.js";
import { $, confidenceTone, fill, h, percent, title } from "./dom.js";
import { Form } from "./fields.js";
import { parse } from "./json.js";
import { refresh } from "./queue.js";
import { buildRecord, evidence, leaves, serialise } from "./record.js";
import { highlight } from "./viewer.js";

const NORMALISED_KINDS = ["date", "time", "datetime", "currency"];
const PLAIN_NUMBER = { number: /^-?(0|[1-9]\d*)(\.\d+)?$/, integer: /^-?(0|[1-9]\d*)$/ };

export class Editor {
  #record;
  #reload;
  #work = Promise.resolve();
  #pending = 0;
  #unsaved = false;

  /** `stored` is the document as the server gives it, and `reload` opens it afresh. */
  constructor(stored, reload) {
    this.stored = stored;
    this.#reload = reload;
    this.#record = buildRecord(stored);
    this.form = new Form(this.#record, {
      choose: () => this.#highlight(),
      type: (leaf, text) => this.#inTurn(() => this.#type(leaf, text)),
      set: (leaf, value) => this.#inTurn(() => this.#set(leaf, value)),
      changeRows: () => this.#inTurn(() => this.#save()),
    });
    $("unsaved").hidden = true;
    $("save-state").textContent = "";
    this.#render();
  }

  get hasUnsavedWork() {
    return this.#pending > 0 || this.#unsaved;
  }

  /** Whether everything is saved, once the edits under way are done. What is being typed counts as one. */
  async settle() {
    const focused = document.activeElement;
    if ($("fields").contains(focused)) {
      focused.blur();
      focused.focus();
    }
    await this.#work;
    return !this.#unsaved;
  }

  /** Fill the chosen field with words from the document. */
  pick({ text, spans }) {
    const leaf = this.form.active;
    if (!leaf) return toast("Choose a field first, then click its words.");
    const written = text.replace(/[,;:]$/, "");
    this.#inTurn(async () => {
      try {
        await this.#set(leaf, await this.#parse(leaf, written), spans);
      } catch (error) {
        if (error.code === "invalid_value" && isFreeText(leaf))
          await this.#set(leaf, written.replace(/\s+/g, " "), spans);
        else toast(error.message);
      }
    });
  }

  /** Whether the document now has this status. */
  async setStatus(status) {
    await this.settle();
    const misread = leaves(this.#record).find((leaf) => leaf.misread);
    if (misread) this.form.focus(misread);
    else await this.#inTurn(() => this.#save(status));
    return !misread && !this.#unsaved;
  }

  #inTurn(task) {
    this.#pending += 1;
    this.#work = this.#work
      .then(task)
      .catch(reportError)
      .finally(() => (this.#pending -= 1));
    return this.#work;
  }

  async #type(leaf, text) {
    if (!text || isFreeText(leaf)) return this.#set(leaf, text || null);
    // The form shows numbers with a decimal point, whatever the document's own habit.
    if (PLAIN_NUMBER[leaf.field.type]?.test(text)) return this.#set(leaf, parse(text));
    try {
      await this.#set(leaf, await this.#parse(leaf, text));
    } catch (error) {
      leaf.misread = error.message;
      this.#render();
    }
  }

  async #parse(leaf, text) {
    return (await api("POST", `documents/${this.stored.id}/parse`, { path: leaf.field.path, text })).value;
  }

  #set(leaf, value, spans = null) {
    Object.assign(leaf, { value, spans, misread: null });
    this.form.update(leaf);
    this.#highlight();
    return this.#save();
  }

  async #save(status = "review") {
    const { id, version } = this.stored;
    $("save-state").textContent = "Saving…";
    try {
      this.stored = await api("PATCH", `documents/${id}`, { version, status, ...serialise(this.#record) });
      this.#unsaved = false;
      refresh();
    } catch (error) {
      this.#unsaved = true;
      this.#explain(error, status);
    }
    $("unsaved").hidden = !this.#unsaved;
    $("save-state").textContent = this.#unsaved ? "Not saved" : "Saved";
    this.#render();
  }

  #explain(error, status) {
    const lost = ["edit_conflict", "not_found"].includes(error.code);
    const reason = error.code === "edit_conflict" ? "Someone else has changed this document." : error.message;
    fill(
      $("unsaved"),
      h("span", {}, `${reason} Your edit is not saved.`),
      !lost && h("button", { onclick: () => this.#inTurn(() => this.#save(status)) }, "Try again"),
      h("button", { onclick: this.#reload }, "Drop my edit and reload"),
    );
  }

  #highlight() {
    highlight(leaves(this.#record).flatMap(evidence), this.form.active ? evidence(this.form.active) : []);
  }

  #render() {
    const { status, confidence, schema_name: schema, validation_errors: errors, result } = this.stored;
    const approved = status === "approved";
    $("schema-name").textContent = title(schema);
    $("record-state").className = `badge ${approved ? "good" : confidenceTone(confidence)}`;
    $("record-state").textContent = approved ? "Approved" : `${percent(confidence)} confident`;
    $("approve").hidden = approved;
    $("reopen").hidden = !approved;
    $("extract-anyway").hidden = approved || !errors.some(({ code }) => code === "wrong_document_type");
    const partial = result.partial ? [{ path: null, message: "Only part of the document was extracted." }] : [];
    this.form.showProblems(errors, [...partial, ...result.warnings]);
  }
}

function isFreeText({ field }) {
  return field.type === "string" && !field.choices.length && !NORMALISED_KINDS.includes(field.kind);
}
