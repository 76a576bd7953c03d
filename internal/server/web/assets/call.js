// The fields in which a person chooses a tool and its arguments.

import { element, inWords } from "./draw.js";
import { find, part, served } from "./page.js";

/** @import { Schema } from "./api.js" */

const chosen = find("tool", HTMLSelectElement);

/** @type {{name: string, read: () => unknown}[]} */
let fields = [];

/**
 * @param {Schema} schema
 * @returns {Schema} the same without its null
 */
function plain(schema) {
  const inner = schema.anyOf?.find(({ type }) => type !== "null") ?? schema;
  return { ...schema, ...inner, type: [inner.type].flat().find((type) => type !== "null") };
}

/**
 * @param {Schema} schema
 * @param {string} text
 * @returns {unknown}
 */
function valueOf({ type, items = {}, format }, text) {
  if (type === "array") return text.split(",").map((item) => valueOf(plain(items), item.trim()));
  if (type === "integer" || type === "number") return Number(text);
  return (format === "date-time" || format === "time") && /(^|T)\d\d:\d\d$/.test(text) ? `${text}:00` : text;
}

/**
 * @param {Schema} schema
 * @param {unknown} value what the parse had
 * @returns {{input: HTMLElement, read: () => unknown}} it reads undefined where nothing is given
 */
function field(schema, value) {
  const choices = schema.enum ?? (schema.type === "boolean" ? [true, false] : null);
  if (choices) {
    const names = choices.map((choice) => (typeof choice === "boolean" ? (choice ? "yes" : "no") : inWords(String(choice))));
    const input = element("select", {}, ...["", ...names].map((name) => element("option", {}, name)));
    input.selectedIndex = 1 + choices.indexOf(value);
    return { input, read: () => choices[input.selectedIndex - 1] };
  }
  const numeric = schema.type === "integer" || schema.type === "number";
  const type = numeric ? "number" : ({ date: "date", time: "time", "date-time": "datetime-local" }[schema.format ?? ""] ?? "text");
  const input = element("input", { type, step: "any", dir: "auto", title: schema.description ?? "" });
  input.value = [value ?? ""].flat().join(", ").replace(/(T\d\d:\d\d).*/, "$1");
  return { input, read: () => (input.value.trim() ? valueOf(schema, input.value.trim()) : undefined) };
}

/** @param {Record<string, unknown>} given */
function showArguments(given) {
  const properties = Object.entries(served.tools[chosen.selectedIndex]?.parameters?.properties ?? {});
  const made = properties
    .filter(([, schema]) => plain(schema).type !== "object")
    .map(([name, schema]) => ({ name, ...field(plain(schema), Object.hasOwn(given, name) ? given[name] : undefined) }));
  fields = made;
  part("arguments").replaceChildren(...made.map(({ name, input }) => element("label", { className: "row" }, inWords(name), input)));
}

/** @param {string} form tool calls, of which the fields start from the first */
export function start(form) {
  /** @type {{name: string, arguments: Record<string, unknown>} | undefined} */
  const call = [JSON.parse(form || "[]")].flat()[0];
  chosen.replaceChildren(...[...served.tools.map(({ name }) => inWords(name)), "nothing"].map((name) => element("option", {}, name)));
  chosen.selectedIndex = Math.max(0, served.tools.findIndex(({ name }) => name === call?.name));
  showArguments(call?.arguments ?? {});
}

/** @returns {string} the form that the fields hold */
export function form() {
  const tool = served.tools[chosen.selectedIndex];
  return JSON.stringify(tool ? [{ name: tool.name, arguments: Object.fromEntries(fields.map(({ name, read }) => [name, read()])) }] : []);
}

chosen.addEventListener("change", () => showArguments({}));
