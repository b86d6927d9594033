// Do one thing to many documents, a thousand at a time.

import { api } from "./api.js";
import { count } from "./dom.js";
import { showProgress } from "./progress.js";

const PAGE = 1000;
const VERBS = { approve: ["Approving", "Approved"], extract: ["Queueing", "Queued"], delete: ["Deleting", "Deleted"] };
const REASONS = {
  changed: "changed meanwhile",
  deleted: "already deleted",
  corrected: "with corrections",
  approved: "already approved",
  unextracted: "not extracted",
};

/** Every document that a query of the queue finds. */
export async function matching(filter) {
  const found = [];
  for (let page; !page || page.length === PAGE; found.push(...page)) {
    const query = new URLSearchParams(filter);
    for (const pair of Object.entries({ sort: "oldest", limit: PAGE, offset: found.length })) query.set(...pair);
    page = (await api("GET", `documents?${query}`)).documents;
  }
  return found;
}

/** Resolves with a sentence on what was done, and what was not. */
export async function applyTo(documents, action, options) {
  const [doing, did] = VERBS[action];
  const reasons = [];
  let done = 0;
  try {
    for (let start = 0; start < documents.length; start += PAGE) {
      showProgress("bulk", `${doing} ${count(documents.length, "document")}`, start / documents.length);
      const versions = Object.fromEntries(documents.slice(start, start + PAGE).map(({ id, version }) => [id, version]));
      const outcome = await api("POST", "documents/bulk", { action, documents: versions, ...options });
      done += outcome.done;
      reasons.push(...Object.values(outcome.skipped));
    }
  } finally {
    showProgress("bulk", null);
  }
  const left = [...Map.groupBy(reasons, (reason) => REASONS[reason])].map(([why, all]) => `${all.length} ${why}`);
  return `${did} ${count(done, "document")}.${left.length ? ` Left out: ${left.join(", ")}.` : ""}`;
}
