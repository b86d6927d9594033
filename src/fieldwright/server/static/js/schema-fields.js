// The fields of a JSON Schema as rows of a form. Keywords that the form does not show are kept.

import { h, icon, iconButton } from "./dom.js";

const text = (kind) => ({ type: "string", "x-kind": kind });
const TYPES = {
  string: ["Text", { type: "string" }],
  name: ["Name", text("name")],
  address: ["Address", text("address")],
  identifier: ["Code or ID", text("identifier")],
  date: ["Date", { type: "string", format: "date" }],
  time: ["Time", text("time")],
  amount: ["Amount", { type: "number", "x-kind": "amount" }],
  currency: ["Currency", text("currency")],
  number: ["Number", { type: "number" }],
  integer: ["Whole number", { type: "integer" }],
  boolean: ["Yes or no", { type: "boolean" }],
  choice: ["Choice", { type: "string", enum: [] }],
  email: ["E-mail", text("email")],
  phone: ["Phone", text("phone")],
  url: ["Web address", text("url")],
  iban: ["IBAN", text("iban")],
  tax_id: ["Tax ID", text("tax_id")],
  list: ["List", { type: "array", items: { type: "string" } }],
  table: ["Table", { type: "array", items: { type: "object", properties: {} } }],
  object: ["Group", { type: "object", properties: {} }],
};
const OTHER = ["other", ["See code"]];

/** What a field of the server's outline is read as. */
export function typeName({ type, kind, choices, item }) {
  if (item) return item.type === "object" ? "Table" : "List";
  return (TYPES[choices.length ? "choice" : kind] ?? TYPES[type])[0];
}

/** The rows for an object's properties. `read()` gives the object as they now have it. */
export function fieldRows(object, noun = "field") {
  const readers = new WeakMap();
  const row = (name, json) => {
    const { element, read } = fieldRow(name, json === true ? {} : json, noun);
    readers.set(element, () => ({ ...read(), isRequired: object.required?.includes(name) }));
    return element;
  };
  const given = Object.entries(object.properties ?? {});
  const headings =
    noun === "field" &&
    h(
      "li",
      { ariaHidden: "true" },
      ["Field", "Type", "Description"].map((each) => h("small", {}, each)),
    );
  const list = h(
    "ul",
    {},
    headings,
    (given.length ? given : [["", TYPES.string[1]]]).map((pair) => row(...pair)),
  );
  const add = () => list.appendChild(row("", TYPES.string[1])).firstChild.focus();
  const read = () => {
    const fields = [...list.children].map((each) => readers.get(each)?.()).filter((field) => field?.name);
    const names = fields.map(({ name }) => name);
    const repeated = names.find((name, index) => names.indexOf(name) < index);
    if (repeated) throw new Error(`Two ${noun}s are named ${repeated}. Rename or remove one.`);
    const required = object.required && fields.filter((field) => field.isRequired).map(({ name }) => name);
    return { ...object, properties: Object.fromEntries(fields.map(({ name, json }) => [name, json])), required };
  };
  return {
    elements: [list, h("button", { type: "button", className: "quiet", onclick: add }, icon("plus"), `Add ${noun}`)],
    read,
  };
}

function fieldRow(givenName, json, noun) {
  const label = (what) => `${noun[0].toUpperCase()}${noun.slice(1)} ${what}`;
  const options = [...Object.entries(TYPES), ...(typeOf(json) === OTHER[0] ? [OTHER] : [])];
  const name = h("input", { value: givenName, ariaLabel: label("name"), placeholder: "Name", spellcheck: false });
  const type = h(
    "select",
    { ariaLabel: label("type") },
    options.map(([value, [shown]]) => h("option", { value }, shown)),
  );
  const description = h("input", {
    value: json.description ?? "",
    ariaLabel: label("description"),
    placeholder: "What it means (optional)",
  });
  const remove = iconButton("close", `Remove ${noun}`, () => {
    const list = element.parentNode;
    element.remove();
    list.dispatchEvent(new Event("input", { bubbles: true }));
  });
  const element = h("li", {}, name, type, description, remove);
  // One for each type that was chosen, so that going back to a type loses nothing.
  const details = { [(type.value = typeOf(json))]: detailsOf(json) };
  const show = () => {
    details[type.value] ??= detailsOf({ title: json.title, ...TYPES[type.value][1] });
    element.querySelector(".nested")?.remove();
    const { elements } = details[type.value];
    if (elements) element.append(h("div", { className: "nested" }, elements));
  };
  type.oninput = show;
  show();
  const read = () => ({
    name: name.value.trim(),
    json: { ...details[type.value].read(), description: description.value.trim() || undefined },
  });
  return { element, read };
}

/** The further controls that a type needs, if any. */
function detailsOf(json) {
  const type = typeOf(json);
  if (type === "object") return fieldRows(json, "part");
  if (type === "table") {
    const { elements, read } = fieldRows(json.items, "column");
    return { elements, read: () => ({ ...json, items: read() }) };
  }
  if (type !== "choice") return { read: () => json };
  const written = json.enum.join(" | ");
  const input = h("input", {
    value: written,
    required: true,
    ariaLabel: "Choices",
    placeholder: "low | medium | high",
  });
  const choices = () => [...new Set(input.value.split("|").map((each) => each.trim()))].filter(Boolean);
  return { elements: [input], read: () => (input.value === written ? json : { ...json, enum: choices() }) };
}

function typeOf(json) {
  if (json.enum) return json.enum.every((each) => typeof each === "string") ? "choice" : OTHER[0];
  const [type, ...others] = [json.type].flat().filter((each) => each !== "null");
  if (!type || others.length) return OTHER[0];
  if (type === "array") return json.items?.properties ? "table" : json.items?.type ? "list" : OTHER[0];
  if (type === "object") return json.properties ? "object" : OTHER[0];
  return [json["x-kind"] ?? json.format ?? type].find((each) => Object.hasOwn(TYPES, each)) ?? OTHER[0];
}
