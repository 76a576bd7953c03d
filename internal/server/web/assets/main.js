// The dialogue: parse, ask for another wording when unsure, confirm, learn.

import * as api from "./api.js";
import * as draw from "./draw.js";

/** With less confidence than this, the page asks for another wording. */
const SURE = 0.7;

const LESSONS_WARNINGS = {
  current: "",
  stale: "Your latest lessons may be missing: the server cannot reach its store.",
  unavailable: "This is without your lessons: the server could not load them.",
};

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function find(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new TypeError(`the page has no ${type.name} #${id}`);
}

/** @param {string} id */
const part = (id) => find(id, HTMLElement);
const user = find("user", HTMLInputElement);
const sentence = find("sentence", HTMLInputElement);
const known = find("known", HTMLInputElement);
const token = find("token", HTMLInputElement);
const meter = find("meter", HTMLMeterElement);

/** The sentence whose parse is on show. */
let shown = "";
/** @type {api.Pair | null} What a yes would teach. */
let proposal = null;
/** Steps run one after another, so that a slow reply cannot replace a later one. */
let steps = Promise.resolve();

/** @param {() => Promise<void> | void} step */
function run(step) {
  steps = steps.then(async () => {
    part("error").textContent = "";
    try {
      await step();
    } catch (error) {
      part("error").textContent = error instanceof Error ? error.message : String(error);
      if (error instanceof api.TokenError) {
        part("sign-in").hidden = false;
        token.focus();
      }
    }
  });
}

/**
 * @param {string} id
 * @param {string} type
 * @param {() => Promise<void> | void} step
 */
function on(id, type, step) {
  part(id).addEventListener(type, (event) => {
    event.preventDefault();
    run(step);
  });
}

/**
 * @param {api.Parse} parse
 * @returns {string} why the parse is not to be trusted, or nothing
 */
function doubtOf({ unknown_words, confidence }) {
  if (unknown_words.length > 0) return `I do not know ${unknown_words.map((word) => `“${word}”`).join(", ")}.`;
  return confidence < SURE ? "I am not sure." : "";
}

/** @param {api.Pair | null} pair */
function propose(pair) {
  proposal = pair;
  part("confirm").hidden = !pair;
}

/** @param {string | null} doubt opens the question with that reason; null closes it */
function askAgain(doubt) {
  propose(null);
  known.value = "";
  part("doubt").textContent = doubt;
  part("teach").hidden = doubt === null;
  part("correct").hidden = doubt !== null;
}

/**
 * @param {string} text
 * @returns {Promise<api.Parse>}
 */
async function show(text) {
  const parse = await api.parse(user.value, text);
  const { explanation } = parse;
  shown = text;
  part("model").textContent = parse.model.slice(0, 12);
  part("error").textContent = LESSONS_WARNINGS[parse.lessons_status ?? "current"];
  part("result").hidden = part("details").hidden = !explanation;
  askAgain((explanation && doubtOf(parse)) || null);
  if (explanation) {
    const example = explanation.nearest?.[0]?.sentence;
    part("hint").textContent = example ? `I know sentences like “${example}”.` : "";
    part("words").replaceChildren(...draw.words(explanation));
    part("reworded").hidden = explanation.lessons.length === 0;
    part("form").textContent = parse.form;
    meter.value = parse.confidence;
    part("confidence").textContent = draw.percent(parse.confidence);
    part("tree").replaceChildren(draw.tree(explanation.tree));
    part("attention").replaceChildren(draw.attention(explanation));
  }
  return parse;
}

/** @param {string} news what changed the lessons */
async function refresh(news) {
  part("status").textContent = news;
  part("lessons").replaceChildren();
  const owner = user.value;
  const { lessons, model } = await api.listLessons(owner);
  part("model").textContent = model.slice(0, 12);
  part("no-lessons").hidden = lessons.length > 0;
  part("lessons").append(...lessons.reverse().map((lesson) => draw.lesson(lesson, () => run(() => undo(owner, lesson)))));
  if (shown) await show(shown);
}

/**
 * @param {string} owner
 * @param {api.Lesson} lesson
 */
async function undo(owner, lesson) {
  await api.forget(owner, lesson.id);
  sentence.focus();
  await refresh(`Forgot “${lesson.pairs[0].new}”.`);
}

on("ask", "submit", async () => {
  part("status").textContent = "";
  const { explanation, form } = await show(sentence.value);
  const spoken = Object.assign(document.createElement("span"), { className: "unseen", textContent: form });
  part("status").replaceChildren(explanation ? spoken : "That has no words.");
  if (!part("teach").hidden) known.focus();
});

on("correct", "click", () => {
  askAgain("");
  known.focus();
});

on("rephrase", "submit", async () => {
  propose(null);
  const parse = await api.parse(user.value, known.value);
  if (parse.unknown_words.length > 0 || !parse.form) {
    part("hint").textContent = parse.form ? `${doubtOf(parse)} Try other words.` : "That has no words.";
    known.select();
    return;
  }
  part("hint").textContent = "";
  part("understood").textContent = parse.form;
  propose({ new: shown, known: parse.sentence });
  part("yes").focus();
});

known.addEventListener("input", () => propose(null));

on("no", "click", () => {
  propose(null);
  known.focus();
  known.select();
});

on("yes", "click", async () => {
  if (!proposal) return; // the second half of a double click
  const lesson = await api.teach(user.value, proposal);
  propose(null);
  sentence.focus();
  sentence.select();
  await refresh(`Learned ${lesson.learned.join("; ") || "it"}.`);
});

on("user", "change", () => {
  localStorage.setItem("user", user.value);
  return refresh("");
});

on("sign-in", "submit", () => {
  api.useToken(token.value.trim());
  part("sign-in").hidden = true;
  sentence.focus();
  return refresh("");
});

meter.high = SURE;
user.value = localStorage.getItem("user") ?? user.value;
run(() => refresh(""));
