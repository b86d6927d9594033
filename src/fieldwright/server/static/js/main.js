// Start the page.

import { toast } from "./dialogs.js";
import { icon } from "./dom.js";
import "./exporting.js";
import { isUploading } from "./intake.js";
import "./learning.js";
import { refresh, step } from "./queue.js";
import { approve, hasUnsavedWork, startPicking } from "./review.js";

function shortcut({ key, altKey, ctrlKey, metaKey, repeat }) {
  if (key === "Enter" && (ctrlKey || metaKey) && !repeat) return approve;
  if (key === "F2") return startPicking;
  if (altKey && key === "ArrowDown") return () => step(1);
  if (altKey && key === "ArrowUp") return () => step(-1);
  return null;
}

for (const element of document.querySelectorAll("[data-icon]")) element.prepend(icon(element.dataset.icon));
for (const button of document.querySelectorAll("[data-closes]"))
  button.onclick = () => button.closest("dialog").close();

addEventListener("keydown", (event) => {
  const action = !document.querySelector("dialog[open]") && shortcut(event);
  if (!action) return;
  event.preventDefault();
  action();
});
addEventListener("beforeunload", (event) => {
  if (hasUnsavedWork() || isUploading()) event.preventDefault();
});
addEventListener("unhandledrejection", (event) => toast(event.reason.message));
addEventListener("error", (event) => event.error && toast(event.error.message));

refresh();
