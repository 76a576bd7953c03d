// Turns the server's replies into elements. Text only ever becomes text nodes.

/** @import { Explanation, Lesson, TreeNode } from "./api.js" */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {number} share from 0 to 1
 * @returns {string}
 */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/**
 * @param {Explanation} explanation
 * @returns {(Node | string)[]} the sentence, with names and unknown words marked
 */
export function words({ words, names }) {
  return words.flatMap(({ typed, unknown }, i) => {
    const name = names.find(({ word }) => word === i);
    if (name) return [element("span", { className: "name", title: name.constant }, typed), " "];
    return [unknown ? element("mark", { title: "unknown word" }, typed) : typed, " "];
  });
}

/**
 * @param {TreeNode[]} nodes
 * @returns {HTMLElement}
 */
export function tree(nodes) {
  const items = nodes.map(({ label, children }) =>
    children ? element("li", {}, label || "( )", tree(children)) : element("li", { className: "atom" }, label),
  );
  return element("ul", {}, ...items);
}

/**
 * @param {Explanation} explanation
 * @returns {HTMLElement} a row for each symbol but brackets, and a column for each word
 */
export function attention({ words, symbols }) {
  const head = element("tr", {}, element("th", {}), ...words.map(({ typed }) => element("th", { scope: "col" }, typed)));
  const rows = symbols
    .filter(({ symbol }) => symbol !== "(" && symbol !== ")")
    .map(({ symbol, attention }) => element("tr", {}, element("th", { scope: "row" }, symbol), ...attention.map(heatCell)));
  return element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows));
}

/**
 * @param {number} weight
 * @returns {HTMLElement}
 */
function heatCell(weight) {
  const text = percent(weight);
  const cell = element("td", { title: text }, element("span", { className: "unseen" }, text));
  cell.style.setProperty("--weight", text);
  return cell;
}

/**
 * @param {string} name
 * @returns {string} an identifier in words
 */
export function inWords(name) {
  return name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replaceAll("_", " ");
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function valueInWords(value) {
  if (Array.isArray(value)) return value.map(valueInWords).join(" and ");
  if (value === null || typeof value !== "object") return String(value);
  return Object.entries(value).map(([key, member]) => `${inWords(key)}: ${valueInWords(member)}`).join(", ");
}

/**
 * @param {string} form
 * @param {boolean} calls whether it is tool calls
 * @returns {string} the form without its notation
 */
export function plainly(form, calls) {
  if (!calls) {
    const parts = form.match(/"[^"]*"|'[^']*'|[^\s()[\]{},]+/g) ?? [];
    return parts.map((part) => (/^["']/.test(part) ? part : inWords(part.replace(/^(?:IN|SL):|(?<=.):\p{L}+$/gu, "")))).join(/[([{]/.test(form) ? " · " : " ");
  }
  /** @type {{name: string, arguments?: object}[]} */
  const made = [JSON.parse(form)].flat();
  const each = made.map((call) => [inWords(call.name), valueInWords(call.arguments ?? {})].filter(Boolean).join(" — "));
  return each.join("; then ") || "nothing that I can do";
}

/**
 * @param {string} text
 * @param {() => void} act
 * @returns {HTMLButtonElement} a button that the second click of a double one does not press
 */
export function button(text, act) {
  return element("button", { type: "button", onclick: (event) => event.detail > 1 || act() }, text);
}

/**
 * @param {Lesson} lesson
 * @param {boolean} calls whether forms are tool calls
 * @param {HTMLButtonElement} action
 * @returns {HTMLElement}
 */
export function lesson({ pairs, examples = [], learned, problem }, calls, action) {
  const MOST = 5;
  const all = [
    ...pairs.map((pair) => element("p", {}, element("q", {}, pair.new), " means ", element("q", {}, pair.known))),
    ...examples.map(({ sentence, form }) => element("p", {}, element("q", {}, sentence), ` means ${problem ? form : plainly(form, calls)}`)),
  ];
  const note = problem
    ? element("p", { className: "problem" }, `It no longer applies: ${problem}`)
    : element("p", { className: "quiet" }, learned.join("; "));
  action.ariaLabel = `${action.textContent} ${pairs[0]?.new ?? examples[0].sentence}`;
  return element("li", {}, element("div", {}, ...all.slice(0, MOST), note), action);
}
