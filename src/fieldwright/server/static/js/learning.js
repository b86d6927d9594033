// Learn a profile from approved documents, and go back to an earlier one. All that is shown comes from the server.

import { api, download, request } from "./api.js";
import { applyTo, matching } from "./batches.js";
import { confirmDeletion, once, toast } from "./dialogs.js";
import { $, count, figure, fill, h, iconButton, offer, remark, title } from "./dom.js";
import { stringify } from "./json.js";
import { showProgress } from "./progress.js";
import { approvedBySchema, queue, refresh, total } from "./queue.js";

const LEAST_DOCUMENTS = 2;
const POLL_MILLISECONDS = 1500;
const schemaId = () => $("learning-schema").value;
/** The values that one profile did not find. */
let unfound = { id: null, values: [] };
let state = { profiles: [], learning: null, failures: {} };
/** The schema that this tab has asked to learn, until the answer comes. */
let asked = null;
let latestLoad = 0;

const learning = () => state.learning ?? asked;
const ownProfiles = () => state.profiles.filter((profile) => profile.schema_id === schemaId());

async function load() {
  const turn = ++latestLoad;
  const answer = await api("GET", "profiles");
  if (turn !== latestLoad) return;
  if (state.learning && !answer.learning && !$("learning").open)
    toast("Learning has ended. Open Learn for the outcome.");
  state = answer;
  // A profile stays in use after the documents that it was learned from are deleted.
  const schemas = new Map([
    ...state.profiles.map((each) => [each.schema_id, title(each.schema_name)]),
    ...approvedBySchema(),
  ]);
  const richest = queue.schemas.toSorted((one, other) => other.counts.approved - one.counts.approved)[0];
  offer($("learning-schema"), [...schemas], schemaId() || learning() || richest?.schema_id);
  render();
  const [latest] = ownProfiles();
  if (!latest?.unfound) return;
  unfound = { id: latest.id, values: await api("GET", `profiles/${latest.id}/unfound`) };
  render();
}

/** Follow learning that another tab has started, or this one before a reload. The queue says if the server is gone. */
async function poll() {
  if (state.learning) await load().catch(() => {});
  setTimeout(poll, POLL_MILLISECONDS);
}

function render() {
  const own = ownProfiles();
  const inUse = own.find((profile) => profile.active);
  const restoreDefault = inUse && (() => api("PATCH", `profiles/${inUse.id}`, { active: false }));
  fill($("profiles"), own.map(profileEntry), entry("Default profile", "What the server started with", restoreDefault));
  fill($("learning-outcome"), outcome(own[0]));
  $("learn").disabled = Boolean(learning()) || total(["approved"], schemaId()) < LEAST_DOCUMENTS;
  $("extract-again").hidden = !own.some((profile) => profile.is_better) || !total(["review"], schemaId());
  showProgress("learning", learning() && "Learning", null);
}

function outcome(latest) {
  if (learning() === schemaId()) {
    return h(
      "div",
      { className: "working" },
      h("progress"),
      "Learning. This may take minutes, and goes on if you leave.",
    );
  }
  if (state.failures[schemaId()]) return remark("bad", state.failures[schemaId()]);
  const isFew = total(["approved"], schemaId()) < LEAST_DOCUMENTS;
  return [
    learning() && remark("unsure", "Another schema is being learned. Wait for it to end."),
    latest ? figures(latest) : isFew && remark("unsure", "Approve at least two documents first."),
  ];
}

function figures({ id, active, is_better: isBetter, f1_before: before, f1_after: after, unfound: missed }) {
  const value = ({ document_id: document, document_name: name, field, value }) => {
    const link = h("a", { href: `#${document}`, onclick: () => $("learning").close() }, name);
    return h(
      "li",
      {},
      link,
      ` · ${title(field)}: `,
      h("strong", {}, typeof value === "string" ? value : stringify(value)),
    );
  };
  return [
    h(
      "div",
      { className: "figures" },
      figure("F1 before", before.toFixed(3), "The profile then in use"),
      figure("F1 after", after.toFixed(3), "On documents left out of the fit"),
    ),
    isBetter && active && remark("good", "It mends errors in what you approved, and is now in use."),
    !isBetter && !active && remark("unsure", "It is no better, so it was not put to use. Correct and approve more."),
    missed > 0 && remark("unsure", `Not found in the documents, and so not learned: ${count(missed, "value")}.`),
    missed > 0 && h("ul", { className: "unfound" }, unfound.id === id && unfound.values.map(value)),
  ];
}

function profileEntry({
  id,
  active,
  documents,
  is_better: isBetter,
  f1_before: before,
  f1_after: after,
  created_at: time,
}) {
  const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const remove = async () => {
    if (!(await confirmDeletion("Delete this profile?", "It cannot be restored afterwards."))) return;
    await request("DELETE", `profiles/${id}`);
    await load();
  };
  return entry(
    `Learned from ${count(documents, "document")}`,
    `${when} · F1 ${before.toFixed(3)} → ${after.toFixed(3)}`,
    !active && (() => api("PATCH", `profiles/${id}`, { active: true })),
    isBetter ? "Restore" : "Use anyway",
    iconButton("download", "Download profile", () => download(`profiles/${id}/file`)),
    iconButton("bin", "Delete profile", remove),
  );
}

function entry(name, detail, restore, verb = "Restore", ...more) {
  const control = restore
    ? h("button", { onclick: () => restore().then(load) }, verb)
    : h("span", { className: "badge good" }, "In use");
  return h("li", {}, h("div", {}, h("strong", {}, name), h("small", {}, detail)), more, control);
}

async function learn() {
  asked = schemaId();
  render();
  const failure = await api("POST", "profiles", { schema_id: asked }).then(
    () => null,
    (error) => error,
  );
  [state.learning, asked] = [asked, null];
  await load();
  if (failure && !Object.values(state.failures).includes(failure.message)) toast(failure.message);
}

$("learning-schema").onchange = () => {
  render();
  return load();
};
$("learn").onclick = learn;
$("extract-again").onclick = once($("extract-again"), async () => {
  toast(await applyTo(await matching({ status: "review", schema_id: schemaId() }), "extract"));
  await refresh();
});
$("open-learning").onclick = async () => {
  await refresh();
  await load();
  $("learning").showModal();
};
queue.addEventListener("update", () => load().finally(poll), { once: true });
