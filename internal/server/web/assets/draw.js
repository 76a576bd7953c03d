// Turns the server's replies into elements. Text only ever becomes text nodes.

/** @import { Explanation, Lesson, TreeNode } from "./api.js" */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties, ...children) {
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
 * @param {Lesson} lesson
 * @param {() => void} undo
 * @returns {HTMLElement}
 */
export function lesson({ pairs, learned, problem }, undo) {
  const lines = pairs.map((pair) => element("p", {}, element("q", {}, pair.new), " means ", element("q", {}, pair.known)));
  const note = problem
    ? element("p", { className: "problem" }, `It no longer applies: ${problem}`)
    : element("p", { className: "quiet" }, learned.join("; "));
  const button = element("button", { type: "button", ariaLabel: `Undo ${pairs[0].new}`, onclick: undo }, "Undo");
  return element("li", {}, element("div", {}, ...lines, note), button);
}
