// Learn a profile from approved documents, and go back to an earlier one.

import { api, request } from "./api.js";
import { confirmDeletion } from "./dialogs.js";
import { $, count, fill, h, iconButton, offer, remark, title } from "./dom.js";
import { approvedBySchema, queue, refresh, total } from "./queue.js";
import { requeue } from "./requeue.js";

const LEAST_DOCUMENTS = 2;
const schemaId = () => $("learning-schema").value;
let profiles = [];
let busy = false;

async function load() {
  profiles = (await api("GET", "profiles")).profiles;
  // A profile stays in use after the documents that it was learned from are deleted.
  const schemas = new Map([
    ...profiles.map((each) => [each.schema_id, title(each.schema_name)]),
    ...approvedBySchema(),
  ]);
  const richest = queue.schemas.toSorted((one, other) => other.counts.approved - one.counts.approved)[0];
  offer($("learning-schema"), [...schemas], schemaId() || richest?.schema_id);
  render();
}

function render() {
  const own = profiles.filter((profile) => profile.schema_id === schemaId());
  const inUse = own.find((profile) => profile.active);
  const restoreDefault = inUse && (() => api("PATCH", `profiles/${inUse.id}`, { active: false }));
  fill($("profiles"), own.map(profileEntry), entry("Default profile", "What the server started with", restoreDefault));
  $("learn").disabled = busy || total(["approved"], schemaId()) < LEAST_DOCUMENTS;
  $("extract-again").hidden = !own.length || !total(["review"], schemaId());
  $("extract-again").disabled = busy;
}

function profileEntry({ id, active, documents, f1_before: before, f1_after: after, created_at: time }) {
  const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const remove = async () => {
    if (await confirmDeletion("Delete this profile?", "It cannot be restored afterwards.")) {
      await attempt(() => request("DELETE", `profiles/${id}`).then(() => null));
    }
  };
  return entry(
    `Learned from ${count(documents, "document")}`,
    `${when} · F1 ${before.toFixed(3)} → ${after.toFixed(3)}`,
    !active && (() => api("PATCH", `profiles/${id}`, { active: true })),
    iconButton("bin", "Delete profile", remove),
  );
}

function entry(name, detail, restore, ...more) {
  const state = restore
    ? h("button", { onclick: () => attempt(() => restore().then(() => null)) }, "Restore")
    : h("span", { className: "badge good" }, "In use");
  return h("li", {}, h("div", {}, h("strong", {}, name), h("small", {}, detail)), more, state);
}

/** Run an action, and show what it returns or why it failed. */
async function attempt(action, meanwhile) {
  busy = true;
  render();
  fill($("learning-outcome"), meanwhile && h("div", { className: "working" }, h("progress"), meanwhile));
  fill($("learning-outcome"), await action().catch((error) => remark("bad", error.message)));
  busy = false;
  await load();
}

async function learn() {
  const { f1_before: before, f1_after: after, unfound } = await api("POST", "profiles", { schema_id: schemaId() });
  const figure = (label, value) => h("div", {}, h("small", {}, label), h("strong", {}, value.toFixed(3)));
  return [
    h("div", { className: "figures" }, figure("F1 before", before), figure("F1 after, cross-validated", after)),
    after < before && remark("unsure", "It scores lower than before. Approve more, or restore an earlier profile."),
    unfound > 0 && remark("unsure", `Not found in the documents, and so not learned: ${count(unfound, "value")}.`),
  ];
}

async function extractAgain() {
  const queued = await requeue({ status: "review", schema_id: schemaId() });
  await refresh();
  return remark("good", `Queued ${count(queued, "document")}. Corrected ones were left as they are.`);
}

$("learning-schema").onchange = render;
$("learn").onclick = () => attempt(learn, "Learning. This may take some minutes, and goes on if you close this.");
$("extract-again").onclick = () => attempt(extractAgain, "Queueing…");
$("open-learning").onclick = async () => {
  await load();
  const tooFew = total(["approved"], schemaId()) < LEAST_DOCUMENTS;
  if (!busy) fill($("learning-outcome"), tooFew && remark("unsure", "Approve at least two documents first."));
  $("learning").showModal();
};
