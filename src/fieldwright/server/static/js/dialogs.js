// Short messages and questions.

import { $ } from "./dom.js";

const TOAST_MILLISECONDS = 6000;
let toastTimer;

export function toast(message) {
  $("toast").textContent = message;
  // Shown anew, so that it lies above a dialog that has opened since.
  $("toast").hidePopover();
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

export async function confirmed(question, consequence, verb, tone = "danger") {
  $("confirmation-title").textContent = question;
  $("confirmation").querySelector("p").textContent = consequence;
  Object.assign($("confirm"), { textContent: verb, className: tone });
  return (await ask($("confirmation"))) === "yes";
}

export const confirmDeletion = (question, consequence) => confirmed(question, consequence, "Delete for good");

/** A handler that keeps its control disabled while it runs, so that a double click acts once. */
export function once(control, action) {
  return async (event) => {
    event.preventDefault();
    if (event.detail > 1 || control.disabled) return;
    control.disabled = true;
    try {
      await action();
    } finally {
      control.disabled = false;
    }
  };
}
