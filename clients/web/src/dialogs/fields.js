import { html, options, setChildren } from "../dom.js";

/** @typedef {import("../games/view.js").Field} Field */

/** @param {string} name @param {string} text */
function readJson(name, text) {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new SyntaxError(`${name}: expected JSON, such as {"size": 5}`, { cause });
  }
}

/** A group of a form's fields, made from their descriptions. */
export class Fields {
  /** @type {Map<string, HTMLInputElement | HTMLSelectElement>} */
  #inputs = new Map();

  /** @param {Element} parent @param {Field[]} fields */
  constructor(parent, fields) {
    setChildren(
      parent,
      fields.map((field) => html("label", {}, field.label, this.#create(field))),
    );
    this.values = Object.fromEntries(fields.map(({ name, value }) => [name, value]));
  }

  /** A blank field is left out. @returns {Record<string, any>} */
  get values() {
    const entries = [...this.#inputs].map(([name, input]) => {
      if (input instanceof HTMLSelectElement) return [name, input.value];
      if (input.type === "text") return [name, input.value.trim() === "" ? NaN : readJson(name, input.value)];
      return [name, input.type === "checkbox" ? input.checked : input.valueAsNumber];
    });
    return Object.fromEntries(entries.filter(([, value]) => !Number.isNaN(value)));
  }

  set values(values) {
    for (const [name, input] of this.#inputs) {
      if (name in values) Object.assign(input, { [input.type === "checkbox" ? "checked" : "value"]: values[name] });
    }
  }

  /** @param {Field} field */
  #create({ name, value, options: labels, json, min, max, implies }) {
    /** @type {import("../dom.js").Attributes} */
    let kind = { type: "number", min, max, required: value !== "", placeholder: value === "" && "any" };
    if (typeof value === "boolean") kind = { type: "checkbox", role: "switch" };
    if (json) kind = { placeholder: "the game's defaults", autocapitalize: "off", spellcheck: "false" };
    const input = labels ? html("select", { name }, ...options(labels)) : html("input", { name, ...kind });
    if (implies) input.addEventListener("change", () => (this.values = implies[input.value] ?? {}));
    this.#inputs.set(name, input);
    return input;
  }
}
