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
 * @property {{kind: string, words: string[], message: string}[]} doubts
 * @property {{typed: string, read: string}[]} corrections
 * @property {{form: string}[]} [n_best]
 * @property {Explanation} [explanation]
 * @property {"current" | "stale" | "unavailable"} [lessons_status]
 * @property {string} model
 * @typedef {{new: string, known: string}} Pair
 * @typedef {{sentence: string, form: string, now?: string}} Example
 * @typedef {{pairs?: Pair[], examples?: Example[], only_this?: boolean}} Teaching
 * @typedef {{sentence: string, after: string}} Change
 * @typedef {Teaching & {id: number, pairs: Pair[], learned: string[], problem?: string, changes?: Change[]}} Lesson
 * @typedef {{type?: string | string[], enum?: unknown[], format?: string, description?: string, anyOf?: Schema[], items?: Schema}} Schema
 * @typedef {{name: string, description?: string, parameters?: {properties?: Record<string, Schema>}}} Tool
 * @typedef {{learning: boolean, local: number, forwarded: number, checked: number, agreed: number}} ChatCounts
 * @typedef {{model: string, examples: string[], forms: string, tools: Tool[], chat?: ChatCounts}} Overview
 */

/** The server asks for a token that the page does not have. */
export class TokenError extends Error {}

/** The server is given up after so many milliseconds. */
const PATIENCE = 20_000;

/** @param {string} token kept until the tab closes */
export function useToken(token) {
  // No header can hold any other character, so every request would fail.
  if (!/^[!-~]+$/.test(token)) throw new TokenError("That token is wrong: a token has only plain letters, digits and signs.");
  sessionStorage.setItem("token", token);
}

/**
 * @param {string} method
 * @param {string} path relative, so that a proxy may add a prefix
 * @param {object} [body]
 * @param {Record<string, string>} [more] headers
 * @returns {Promise<unknown>}
 */
async function call(method, path, body, more) {
  const headers = new Headers({ "Content-Type": "application/json", ...more });
  const token = sessionStorage.getItem("token");
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const silence = () => {
    throw new Error("The server does not answer. Try again in a moment.");
  };
  const response = await fetch(path, { method, headers, body: JSON.stringify(body), signal: AbortSignal.timeout(PATIENCE) }).catch(silence);
  if (response.status === 401) throw new TokenError(token ? "That token is wrong." : "");
  if (response.ok) return response.status === 204 ? null : response.json().catch(silence);
  const refusal = await response.json().catch(() => null);
  throw new Error(forPeople(refusal?.error?.message ?? `The server answered ${response.status}.`));
}

/**
 * @param {string} message
 * @returns {string} the message without its advice for programmers
 */
function forPeople(message) {
  const [cause, ...advice] = message.replace(/^example "[^"]*": /, "").split("; ");
  const kept = [cause, ...advice.filter((clause) => !/--|`|openapi/.test(clause))].join("; ");
  return kept.charAt(0).toUpperCase() + kept.slice(1);
}

/**
 * @param {string} user
 * @returns {string}
 */
function lessonsPath(user) {
  // A browser would resolve these away, however they are escaped.
  if (/^(\.{0,2}|\/)$/.test(user)) throw new Error("Give a user's name with a letter or a digit in it.");
  return `v1/users/${encodeURIComponent(user)}/lessons`;
}

/**
 * @param {string} user
 * @param {string} sentence
 */
export function parse(user, sentence) {
  lessonsPath(user);
  return /** @type {Promise<Parse>} */ (call("POST", "v1/parse", { user, sentence, explain: true, n_best: 4 }));
}

export function overview() {
  return /** @type {Promise<Overview>} */ (call("GET", "v1/overview"));
}

/** @returns {string} a key for one act of teaching */
export function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * @param {string} user
 * @param {Teaching} teaching
 * @param {string} key the same for each attempt, so that a lost reply makes no second lesson
 */
export function teach(user, teaching, key) {
  return /** @type {Promise<Lesson>} */ (call("POST", lessonsPath(user), teaching, { "Idempotency-Key": key }));
}

/**
 * @param {string} user
 * @param {Teaching} teaching
 */
export function preview(user, teaching) {
  return /** @type {Promise<Lesson>} */ (call("POST", lessonsPath(user), { ...teaching, dry_run: true }));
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
