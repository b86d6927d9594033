// Start the page.

import { isSignedIn } from "./api.js";
import "./bulk.js";
import { confirmed, toast } from "./dialogs.js";
import { $, icon } from "./dom.js";
import "./exporting.js";
import { isUploading } from "./intake.js";
import "./learning.js";
import { queue, refresh, step } from "./queue.js";
import { approve, hasUnsavedWork, settle, startPicking } from "./review.js";
import "./schemas.js";
import "./threshold.js";

function shortcut({ key, altKey, ctrlKey, metaKey, repeat }) {
  if (key === "Enter" && (ctrlKey || metaKey) && !repeat) return approve;
  if (key === "k" && (ctrlKey || metaKey)) return () => $("search").select();
  if (key === "F2") return startPicking;
  if (altKey && key === "ArrowDown") return () => step(1);
  if (altKey && key === "ArrowUp") return () => step(-1);
  return null;
}

/** Loading the page anew is what leaves nothing of a document on screen or in memory. */
async function signOut() {
  const isDone = (await settle()) && !isUploading();
  if (!isDone && !(await confirmed("Sign out?", "What is not yet saved or uploaded is lost.", "Sign out"))) return;
  removeEventListener("beforeunload", warn);
  addEventListener("pagehide", () => sessionStorage.clear());
  location.replace(location.pathname);
}

function warn(event) {
  if (hasUnsavedWork() || isUploading()) event.preventDefault();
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
addEventListener("beforeunload", warn);
addEventListener("unhandledrejection", (event) => toast(event.reason.message));
addEventListener("error", (event) => event.error && toast(event.error.message));
queue.addEventListener("update", () => ($("sign-out").hidden = !isSignedIn()));
$("sign-out").onclick = signOut;

refresh();
