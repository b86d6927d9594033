// Set the confidence from which a schema's documents are approved unread.

import { api } from "./api.js";
import { once, toast } from "./dialogs.js";
import { $, count, figure, fill, offer } from "./dom.js";
import { refresh, schemaOptions } from "./queue.js";
import { openDocument, settle } from "./review.js";

const SUGGESTED = 0.95;
const schemaId = () => $("threshold-schema").value;
let threshold = null;

async function load() {
  const asked = schemaId();
  threshold = null;
  render();
  const answer = await api("GET", `thresholds/${asked}`);
  if (asked !== schemaId()) return;
  threshold = answer;
  $("threshold-level").value = Math.round(100 * (answer.confidence ?? SUGGESTED));
  render();
}

function render() {
  $("threshold-save").disabled = !threshold;
  if (!threshold) return fill($("threshold-figures"), figure("", "…", ""));
  const { confidence, documents, steps } = threshold;
  const { value, min } = $("threshold-level");
  const { above, reviewed, corrected } = steps[value - min];
  const share = (part, whole) => (whole ? `${Math.round((100 * part) / whole)}%` : "–");
  $("threshold-percent").value = `${value}%`;
  fill(
    $("threshold-figures"),
    figure(
      "Would be approved unread",
      share(above, documents),
      `${above} of the latest ${count(documents, "document")}`,
    ),
    figure(
      "Of those, needed a correction",
      share(corrected, reviewed),
      reviewed ? `${corrected} of the ${reviewed} that were reviewed` : "Review some to find out",
    ),
  );
  $("threshold-state").textContent = confidence ? `On, from ${Math.round(100 * confidence)}%` : "Off";
  $("threshold-off").hidden = !confidence;
  $("threshold-save").textContent = confidence ? "Save" : "Turn on";
}

async function save(confidence) {
  const body = { confidence, approve_waiting: $("threshold-waiting").checked };
  const { approved } = await api("PUT", `thresholds/${schemaId()}`, body);
  $("threshold").close();
  toast(`Auto-approve is ${confidence ? "on" : "off"}.${approved ? ` Approved ${count(approved, "document")}.` : ""}`);
  await refresh();
}

$("open-threshold").onclick = async () => {
  if (!schemaOptions().length) return toast("Add some documents first. A threshold is set for their schema.");
  if (!(await settle())) return;
  offer($("threshold-schema"), schemaOptions(), openDocument()?.schema_id);
  $("threshold-waiting").checked = false;
  await load();
  $("threshold").showModal();
};
$("threshold-schema").onchange = load;
$("threshold-level").oninput = render;
$("threshold-off").onclick = () => save(null);
$("threshold").onsubmit = once($("threshold-save"), () => save($("threshold-level").value / 100));
