// Split the open document at a page, or merge it with a neighbour.

import { api } from "./api.js";
import { ask } from "./dialogs.js";
import { $, fill, h, icon, offer } from "./dom.js";
import { fetchPicture, view } from "./viewer.js";

/** The id of the document to open afterwards, unless the reviewer thought better of it. */
export async function split(stored) {
  const pages = view.layout.pageNumbers;
  const options = pages.slice(1).map((page, before) => ({
    label: `Page ${page}`,
    isSuggested: page === view.sheet?.page,
    sides: [pages[before], page].map((each) => [stored.id, each, `Page ${each}`]),
    affected: [stored],
    page,
  }));
  const chosen = await choose("Split", `Split ${stored.name}`, "The second document starts at", "scissors", options);
  if (!chosen) return null;
  const body = { version: stored.version, page: chosen.page, discard_corrections: true };
  return (await api("POST", `documents/${stored.id}/split`, body))[0].id;
}

export async function merge(stored) {
  const { before, after } = await api("GET", `documents/${stored.id}/neighbours`);
  const side = ({ id, part, name }) => [id, part?.pages?.[0] ?? 1, name];
  const options = [...before, ...after].map((other) => {
    const affected = before.includes(other) ? [other, stored] : [stored, other];
    const label = `${other.name} (${before.includes(other) ? "before" : "after"} this one)`;
    return { label, isSuggested: other === (before.at(-1) ?? after[0]), sides: affected.map(side), affected };
  });
  if (!options.length) throw new Error("There is no other document that this one can be merged with.");
  const chosen = await choose("Merge", `Merge ${stored.name}`, "With", "plus", options);
  if (!chosen) return null;
  const [first, second] = chosen.affected;
  const body = { version: first.version, other: second.id, other_version: second.version, discard_corrections: true };
  return (await api("POST", `documents/${first.id}/merge`, body)).id;
}

async function choose(verb, heading, question, symbol, options) {
  const select = $("regroup-choice");
  $("regroup-title").textContent = heading;
  $("regroup-question").textContent = question;
  $("regroup-submit").textContent = verb;
  offer(
    select,
    options.map(({ label }, index) => [`${index}`, label]),
    `${Math.max(
      0,
      options.findIndex((option) => option.isSuggested),
    )}`,
  );
  select.onchange = () => {
    const { sides, affected } = options[select.value];
    const reviewed = affected.filter((each) => each.corrected || each.status === "approved").map(({ name }) => name);
    $("regroup-loss").hidden = !reviewed.length;
    $("regroup-loss").textContent = `This discards what was corrected or approved in ${reviewed.join(" and ")}.`;
    fill($("regroup-sides"), thumbnail(...sides[0]), icon(symbol), thumbnail(...sides[1]));
  };
  select.onchange();
  return (await ask($("regroup"))) === "yes" && options[select.value];
}

function thumbnail(id, page, caption) {
  const paper = h("div", {}, h("small", {}, "…"));
  fetchPicture(id, page).then(
    (picture) => fill(paper, picture),
    () => fill(paper, h("small", {}, "No picture")),
  );
  return h("figure", {}, paper, h("figcaption", {}, caption));
}
