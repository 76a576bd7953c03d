// The server's API, as openapi.json describes it.

/**
 * @typedef {{label: string, children?: TreeNode[]}} TreeNode
 * @typedef {{read: string, typed: string, unknown: boolean}} Word
 * @typedef {object} Explanation
 * @property {Word[]} words
 * @property {number[]} lessons
 * @property {{constant: string, word: number}[]} names
 * @property {{symbol: string, attention: number[]}[]} symbols
 * @property {TreeNode[]} tree
 * @property {{sentence: string}[]} [nearest]
 * @typedef {object} Parse
 * @property {string} sentence
 * @property {string} form
 * @property {number} confidence
 * @property {string[]} unknown_words
 * @property {Explanation} [explanation]
 * @property {"current" | "stale" | "unavailable"} [lessons_status]
 * @property {string} model
 * @typedef {{new: string, known: string}} Pair
 * @typedef {{id: number, pairs: Pair[], learned: string[], problem?: string}} Lesson
 */

/** The server asks for a token that the page does not have. */
export class TokenError extends Error {}

/** @param {string} token kept until the tab closes */
export function useToken(token) {
  sessionStorage.setItem("token", token);
}

/**
 * @param {string} method
 * @param {string} path relative, so that a proxy may add a prefix
 * @param {object} [body]
 * @returns {Promise<unknown>}
 */
async function call(method, path, body) {
  const headers = new Headers({ "Content-Type": "application/json" });
  const token = sessionStorage.getItem("token");
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const response = await fetch(path, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (response.status === 401) throw new TokenError(token ? "That token is wrong." : "");
  if (response.ok) return response.status === 204 ? null : response.json();
  const refusal = await response.json().catch(() => null);
  throw new Error(refusal?.error?.message ?? `The server answered ${response.status}.`);
}

/**
 * @param {string} user
 * @returns {string}
 */
function lessonsPath(user) {
  // A browser would resolve dots away, however they are escaped.
  if (/^\.{0,2}$/.test(user)) throw new Error("Give a user's name first.");
  return `v1/users/${encodeURIComponent(user)}/lessons`;
}

/**
 * @param {string} user
 * @param {string} sentence
 */
export function parse(user, sentence) {
  return /** @type {Promise<Parse>} */ (call("POST", "v1/parse", { user, sentence, explain: true }));
}

/**
 * @param {string} user
 * @param {Pair} pair
 */
export function teach(user, pair) {
  return /** @type {Promise<Lesson>} */ (call("POST", lessonsPath(user), { pairs: [pair] }));
}

/** @param {string} user */
export function listLessons(user) {
  return /** @type {Promise<{lessons: Lesson[], model: string}>} */ (call("GET", lessonsPath(user)));
}

/**
 * @param {string} user
 * @param {number} id
 */
export function forget(user, id) {
  return call("DELETE", `${lessonsPath(user)}/${id}`);
}
