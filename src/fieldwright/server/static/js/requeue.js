// Send many documents back to the queue.

import { api } from "./api.js";

const PAGE = 1000;

/** Extract again the documents that match the filter and have no corrections, and return how many they were. */
export async function requeue(filter) {
  const matching = [];
  for (let page; !page || page.length === PAGE; matching.push(...page)) {
    const query = new URLSearchParams({ ...filter, limit: PAGE, offset: matching.length });
    page = (await api("GET", `documents?${query}`)).documents;
  }
  let queued = 0;
  for (const { id, version } of matching.filter((each) => !each.corrected)) {
    try {
      await api("PATCH", `documents/${id}`, { version, status: "queued" });
      queued += 1;
    } catch (error) {
      if (!["edit_conflict", "not_found"].includes(error.code)) throw error;
    }
  }
  return queued;
}
