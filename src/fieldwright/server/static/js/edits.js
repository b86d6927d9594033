// The edits to one document, from the first key typed until the server has them.
//
// Typed text is a draft until its field is left. Then it waits its turn with the other changes, which are sent one at a
// time. Each names the value that it replaces, so sending it again is safe, and only a true conflict is refused.
// Whatever is not saved is kept in the tab's storage, and so survives a reload.

import { api } from "./api.js";
import { toast } from "./dialogs.js";
import { parse, stringify } from "./json.js";
import { buildRecord, idOf, leaves, walk, withChanges } from "./record.js";

const RETRY_MILLISECONDS = 2000;
const REFUSALS = ["invalid_value", "invalid_request", "limit_exceeded"];
const OPPOSITES = { add: "remove", remove: "restore", restore: "remove" };
const NORMALISED_KINDS = ["date", "time", "datetime", "currency"];
// The form shows numbers with a decimal point, whatever the document's own habit.
const PLAIN_NUMBER = { number: /^-?(0|[1-9]\d*)(\.\d+)?$/, integer: /^-?(0|[1-9]\d*)$/ };

/** It sends `change`, `saved`, and `outdated` once the document is deleted or extracted again. */
export class Edits extends EventTarget {
  /** By leaf id: `{ keys, was, text, refusal }`. */
  drafts = new Map();
  /** By leaf id: the change that lost to someone else's. */
  conflicts = new Map();
  /** One whose value the server has yet to read has `words` instead. */
  waiting = [];
  /** The error that holds up the waiting changes. */
  failure = null;
  /** The ids of the leaves that someone else has changed since the document was opened, and how often that was. */
  theirs = { ids: new Set(), times: 0 };
  /** The changes that would take back each edit, and each undoing. */
  history = { undo: [], redo: [] };
  #work = null;
  #timer;
  #closed = false;

  constructor(stored) {
    super();
    this.stored = stored;
    this.#resume();
  }

  get isSaved() {
    return !this.waiting.length && !this.drafts.size && !this.conflicts.size;
  }

  /** The record as it will be once the waiting changes are saved. */
  record(changes = this.waiting) {
    return buildRecord(this.stored, withChanges(this.stored.form, changes));
  }

  type(leaf, text) {
    this.drafts.set(leaf.id, { keys: leaf.keys, was: this.#seen(leaf), text });
    this.#keep();
  }

  /** Save what was typed, unless it has been refused as it stands. */
  commit(leaf) {
    const draft = this.drafts.get(leaf.id);
    if (!draft || draft.refusal) return;
    const text = draft.text.trim();
    if (!text || isFreeText(leaf)) this.set(leaf, text || null);
    else if (PLAIN_NUMBER[leaf.field.type]?.test(text) && isFinite(text)) this.set(leaf, parse(text));
    else this.#set(leaf, { words: { path: leaf.field.path, text }, typed: text });
  }

  set(leaf, value, spans = null) {
    if (value !== this.#seen(leaf) || spans || this.#isWaiting(leaf.id)) this.#set(leaf, { value, spans });
    else this.discard(leaf);
  }

  /** Fill a leaf with words from the document. */
  pick(leaf, { text, spans }) {
    const words = { path: leaf.field.path, text: text.replace(/[,;:]$/, ""), span: spans[1] ? null : spans[0] };
    this.#set(leaf, { words, spans, fallback: isFreeText(leaf) && words.text.replace(/\s+/g, " ") });
  }

  /** Drop a draft, or one's own side of a conflict. */
  discard(leaf) {
    this.drafts.delete(leaf.id);
    this.conflicts.delete(leaf.id);
    this.announce();
  }

  /** Settle a conflict for one's own value, and bring its row back if need be. */
  insist(leaf) {
    const { value, spans } = this.conflicts.get(leaf.id);
    const rows = [...walk(this.record())].flatMap((node) => node.rows ?? []);
    for (const row of rows) if (row.removed && leaves(row).some(({ id }) => id === leaf.id)) this.restore(row);
    this.#set(leaf, { value, spans });
  }

  /** The keys of a new row, which stands above `before` or else last. */
  add(list, before) {
    const keys = [...list.keys, 2 ** 32 + crypto.getRandomValues(new Uint32Array(1))[0]];
    this.#enqueue({ action: "add", keys, before: before?.keys.at(-1) });
    return keys;
  }

  remove(row) {
    for (const leaf of leaves(row)) {
      this.commit(leaf);
      this.discard(leaf);
    }
    this.#enqueue({ action: "remove", keys: row.keys });
  }

  restore(row) {
    this.#enqueue({ action: "restore", keys: row.keys });
  }

  /** Take a step through the history, `undo` or `redo`, and return the keys of what it changes. */
  async step(direction) {
    while (this.#work) await this.#work;
    const isHeldUp = direction === "undo" && this.waiting.length > 0;
    const change = isHeldUp ? this.waiting.pop() : this.history[direction].pop();
    if (isHeldUp) this.flush();
    else if (change) this.#enqueue({ ...change, direction });
    return change?.keys;
  }

  dropWaiting() {
    this.waiting = this.waiting.slice(0, this.#work ? 1 : 0);
    return this.flush();
  }

  /** Whether everything is saved, once the drafts and the waiting changes have been tried. */
  async settle() {
    if (this.drafts.size) for (const leaf of leaves(this.record())) this.commit(leaf);
    await this.flush();
    return this.isSaved;
  }

  flush() {
    clearTimeout(this.#timer);
    return (this.#work ??= this.#drain());
  }

  /** Approve or reopen. Nothing is approved that someone else has changed since their `times` were these. */
  async setStatus(status, times = this.theirs.times) {
    while (!this.#closed && this.stored.status !== status) {
      if (status === "approved" && this.theirs.times > times) {
        toast("Someone else has just changed this document. Check the marked values, and approve again.");
        return false;
      }
      try {
        await this.#patch({ status });
      } catch (error) {
        if (!["edit_conflict", "not_found"].includes(error.code)) throw error;
        await this.load();
      }
    }
    this.announce();
    return !this.#closed;
  }

  /** Take in what others have done. */
  async load() {
    const stored = await api("GET", `documents/${this.stored.id}`).catch((error) => {
      if (error.code !== "not_found") throw error;
      this.forget();
    });
    if (this.#closed) return;
    if (!stored?.result || stored.result_version !== this.stored.result_version) {
      this.close();
      this.dispatchEvent(new Event("outdated"));
    } else if (stored.version > this.stored.version) {
      // A waiting change may be in it already, if its answer was lost.
      this.#adopt(stored, this.waiting, this.waiting);
      this.announce();
    }
  }

  close() {
    this.#closed = true;
  }

  /** Keep nothing of a deleted document. */
  forget() {
    sessionStorage.removeItem(this.#storageKey);
  }

  #seen(leaf) {
    return this.drafts.has(leaf.id) ? this.drafts.get(leaf.id).was : leaf.value;
  }

  #isWaiting(id) {
    return this.waiting.some(({ keys }) => idOf(keys) === id);
  }

  #set(leaf, content) {
    const change = { action: "set", keys: leaf.keys, was: this.#seen(leaf), wasAt: leaf.spans, ...content };
    this.drafts.delete(leaf.id);
    this.conflicts.delete(leaf.id);
    this.#enqueue(change);
  }

  #enqueue(change) {
    this.waiting.push(change);
    this.announce();
    this.flush();
  }

  async #drain() {
    // So that `#work` is set before this ends.
    await null;
    while (this.waiting.length && !this.#closed) {
      const [change] = this.waiting;
      try {
        await this.#send(change).catch((error) => this.#turnDown(change, error));
      } catch (error) {
        this.failure = error;
        this.#timer = setTimeout(() => this.flush(), RETRY_MILLISECONDS);
        break;
      }
      this.failure = null;
      this.waiting.shift();
      this.announce();
    }
    if (!this.waiting.length) this.failure = null;
    this.#work = null;
    this.announce();
  }

  async #send(change) {
    if (change.value === undefined && change.words) Object.assign(change, await this.#read(change));
    const { action, keys, was, value, spans, before, wasAt, direction } = change;
    await this.#patch({ changes: [{ action, keys, was, value, spans, before }] }, change);
    for (const later of [...this.waiting.slice(1), ...this.drafts.values()]) {
      if (action === "set" && idOf(later.keys) === idOf(keys)) Object.assign(later, { was: value, wasAt: spans });
    }
    const opposite = { keys, action: OPPOSITES[action] ?? action, was: value, value: was, spans: wasAt, wasAt: spans };
    this.history[direction === "undo" ? "redo" : "undo"].push(opposite);
    if (!direction) this.history.redo = [];
  }

  async #read({ words, spans, fallback }) {
    try {
      const { value, span } = await api("POST", `documents/${this.stored.id}/parse`, words);
      return { value, spans: span ? [span] : spans };
    } catch (error) {
      if (error.code === "invalid_value" && fallback) return { value: fallback };
      throw error;
    }
  }

  /** Give a change back to the reviewer, or throw if it is to be tried again. */
  async #turnDown(change, error) {
    const { keys, was, typed, action } = change;
    const id = idOf(keys);
    if (REFUSALS.includes(error.code)) {
      const isOvertaken = this.drafts.has(id) || this.waiting.slice(1).some((later) => idOf(later.keys) === id);
      if (!typed) toast(error.message);
      else if (!isOvertaken) this.drafts.set(id, { keys, was, text: typed, refusal: error.message });
      return;
    }
    if (["edit_conflict", "wrong_status", "not_found"].includes(error.code)) await this.load();
    if (error.code !== "edit_conflict" || this.#closed) throw error;
    if (action === "set" && leaves(this.record([])).some((leaf) => leaf.id === id)) this.conflicts.set(id, change);
    else toast("Someone else has removed the row that you changed.");
  }

  async #patch(body, ...changes) {
    const { id, version } = this.stored;
    const stored = await api("PATCH", `documents/${id}`, { version, ...body });
    if (stored.version >= this.stored.version) this.#adopt(stored, changes, []);
    this.dispatchEvent(new Event("saved"));
  }

  /** Note where a version differs from the last one, beyond one's own changes to each. */
  #adopt(stored, toOld, toNew) {
    const values = (changes) => new Map(leaves(this.record(changes)).map((leaf) => [leaf.id, !leaf.removed && leaf]));
    const expected = values(toOld);
    this.stored = stored;
    const differing = [...values(toNew)].filter(
      ([id, leaf]) => (leaf.value ?? null) !== (expected.get(id)?.value ?? null),
    );
    for (const [id] of differing) this.theirs.ids.add(id);
    for (const { keys } of toOld) this.theirs.ids.delete(idOf(keys));
    if (differing.length) this.theirs.times += 1;
  }

  announce() {
    if (this.#closed) return;
    this.#keep();
    this.dispatchEvent(new Event("change"));
  }

  get #storageKey() {
    return `fieldwright-edits-${this.stored.id}`;
  }

  #keep() {
    if (this.isSaved) return this.forget();
    const [changes, drafts] = [[...this.conflicts.values(), ...this.waiting], [...this.drafts.values()]];
    sessionStorage.setItem(this.#storageKey, stringify({ extraction: this.stored.result_version, changes, drafts }));
  }

  #resume() {
    const kept = sessionStorage.getItem(this.#storageKey);
    if (!kept) return;
    const { extraction, changes, drafts } = parse(kept);
    // A new extraction has other rows, and perhaps other fields and another text.
    const single = new Set(leaves(this.record()).map(({ keys }) => keys.every((key) => key.length) && idOf(keys)));
    const applies = ({ keys, spans }) =>
      extraction === this.stored.result_version || (single.has(idOf(keys)) && !spans);
    if (![...changes, ...drafts].every(applies)) toast("The document was extracted again, so repeat your last edit.");
    this.waiting = changes.filter(applies);
    this.drafts = new Map(drafts.filter(applies).map((draft) => [idOf(draft.keys), draft]));
    this.settle();
  }
}

function isFreeText({ field }) {
  return field.type === "string" && !field.choices.length && !NORMALISED_KINDS.includes(field.kind);
}
