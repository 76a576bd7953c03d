// What the page's parts share: finding elements, and running one step at a time.

import * as api from "./api.js";

/** With less confidence than this, the page is not sure. */
export const SURE = 0.7;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new TypeError(`the page has no ${type.name} #${id}`);
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/** @returns {string} */
export const userName = () => find("user", HTMLInputElement).value.trim();

/** What is known of the model. */
export const served = { calls: false, labels: false, tools: /** @type {api.Tool[]} */ ([]) };

/** Steps run one after another, so that a slow reply cannot replace a later one. */
let steps = Promise.resolve();

/** @param {() => Promise<void> | void} step */
export function run(step) {
  steps = steps.then(async () => {
    const WAITING = "Waiting for the server…";
    const slow = setTimeout(() => (part("status").textContent = WAITING), 1000);
    part("error").textContent = "";
    try {
      await step();
    } catch (error) {
      part("error").textContent = error instanceof Error ? error.message : String(error);
      if (error instanceof api.TokenError) {
        part("sign-in").hidden = false;
        part("token").focus();
      }
    }
    clearTimeout(slow);
    if (part("status").textContent === WAITING) part("status").textContent = "";
  });
}

/**
 * @param {string} id
 * @param {string} type
 * @param {() => Promise<void> | void} step
 */
export function on(id, type, step) {
  part(id).addEventListener(type, (event) => {
    event.preventDefault();
    run(step);
  });
}
