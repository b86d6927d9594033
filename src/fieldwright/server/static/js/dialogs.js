// Short messages and questions.

import { $ } from "./dom.js";

const TOAST_MILLISECONDS = 6000;
let toastTimer;

export function toast(message) {
  $("toast").textContent = message;
  $("toast").showPopover();
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $("toast").hidePopover(), TOAST_MILLISECONDS);
}

/** Show a dialog, and resolve with its return value when it closes. */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

export async function confirmDeletion(question, consequence) {
  $("confirmation-title").textContent = question;
  $("confirmation").querySelector("p").textContent = consequence;
  return (await ask($("confirmation"))) === "yes";
}
