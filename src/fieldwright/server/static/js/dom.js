// Elements are only ever built from nodes and strings, so nothing in a document can become markup.

const SVG = "http://www.w3.org/2000/svg";
const DOUBTFUL = 0.9;
const UNLIKELY = 0.6;

export const $ = (id) => document.getElementById(id);

/** An element. Properties with a dash are attributes, and children that are false or null are left out. */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) if (child) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.ariaHidden = "true";
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `static/icons.svg#${name}`);
  return svg;
}

export function iconButton(name, label, onclick) {
  return h(
    "button",
    { type: "button", className: "quiet square", title: label, ariaLabel: label, onclick },
    icon(name),
  );
}

/** A message, with what stands in backticks set as code. */
export function remark(tone, message) {
  const parts = message.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
  return h("div", { className: `remark ${tone}` }, parts);
}

export function confidenceTone(confidence) {
  return confidence < UNLIKELY ? "bad" : confidence < DOUBTFUL ? "unsure" : "good";
}

/** Rounded down, so that a value that may be wrong never shows as certain. */
export function percent(confidence) {
  return `${Math.min(99, Math.floor(100 * confidence))}%`;
}

export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** `vendor_tax_id` as "Vendor tax ID". */
export function title(name) {
  const words = name.replace(/([a-z])([A-Z])/g, "$1 $2").replaceAll("_", " ");
  return words.replace(/\b(id|iban|vat|url|os)\b|^./g, (part) => part.toUpperCase());
}

/** Replace a select's options, given as [value, label], and keep the choice if it is still there. */
export function offer(select, options, chosen = select.value) {
  const current = [...select.options].map((option) => [option.value, option.textContent]);
  if (JSON.stringify(current) !== JSON.stringify(options)) {
    fill(
      select,
      options.map(([value, label]) => h("option", { value }, label)),
    );
  }
  if (options.some(([value]) => value === chosen)) select.value = chosen;
}

/** A number between its caption and a note, for a row of `.figures`. */
export function figure(caption, value, note) {
  return h("div", {}, h("small", {}, caption), h("strong", {}, value), h("small", {}, note));
}
