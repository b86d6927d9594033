// The one progress bar, shared by whatever is under way.

import { $ } from "./dom.js";

const BY_URGENCY = ["server", "upload", "bulk", "learning", "extraction"];
const underWay = {};

/** Report on one activity, or end it with no message. Without a fraction there is no bar, and null is one of unknown length. */
export function showProgress(activity, message, fraction) {
  underWay[activity] = message ? { message, fraction } : null;
  const shown = BY_URGENCY.map((name) => underWay[name]).find(Boolean);
  $("progress").hidden = !shown;
  if (!shown) return;
  const [bar, label] = $("progress").children;
  bar.hidden = shown.fraction === undefined;
  if (shown.fraction === null) bar.removeAttribute("value");
  else bar.value = shown.fraction ?? 0;
  label.textContent = shown.message;
}
