// The dialogue: parse a sentence, say how sure that is, and list the user's lessons.

import * as api from "./api.js";
import * as draw from "./draw.js";
import { SURE, find, on, part, run, served, userName } from "./page.js";
import * as teach from "./teach.js";

/** With less confidence than this, a guess is not worth showing. */
const PLAUSIBLE = 0.2;

const LESSONS_WARNINGS = {
  current: "",
  stale: "Your latest lessons may be missing: the server cannot reach its store.",
  unavailable: "This is without your lessons: the server could not load them.",
};

const user = find("user", HTMLInputElement);
const sentence = find("sentence", HTMLInputElement);
const meter = find("meter", HTMLMeterElement);

/** @type {api.Parse | null} The parse that is on show. */
let shown = null;
/** @type {{owner: string, lesson: api.Lesson, key: string} | null} The lesson that was undone last. */
let undone = null;

/**
 * @param {api.Parse} parse
 * @returns {string[]} why the parse is not to be trusted
 */
function doubtsOf({ doubts, unknown_words, confidence }) {
  const unknown = unknown_words.length > 0 ? [`I do not know ${unknown_words.map((word) => `“${word}”`).join(", ")}.`] : [];
  const others = doubts.filter(({ words }) => confidence < SURE && !(words.length > 0 && words.every((word) => unknown_words.includes(word))));
  return [...unknown, ...others.map(({ message }) => `I am not sure: ${message}.`)];
}

/** @param {string} text */
async function show(text) {
  shown = null;
  teach.close();
  part("result").hidden = part("details").hidden = true;
  const parse = await api.parse(userName(), text);
  const { explanation, confidence } = parse;
  part("error").textContent = LESSONS_WARNINGS[parse.lessons_status ?? "current"];
  if (!explanation) return;
  shown = parse;
  const doubts = doubtsOf(parse);
  const meaning = draw.plainly(parse.form, served.calls);
  part("words").replaceChildren(...draw.words(explanation));
  part("reworded").hidden = explanation.lessons.length === 0;
  part("corrections").textContent = parse.corrections.map(({ typed, read }) => `I read “${typed}” as “${read}”.`).join(" ");
  part("doubts").replaceChildren(...doubts.map((doubt) => draw.element("li", {}, doubt)));
  part("meaning").textContent = confidence >= SURE ? meaning : confidence >= PLAUSIBLE ? `My best guess: ${meaning}` : "";
  part("result").classList.toggle("sure", doubts.length === 0);
  meter.high = doubts.length === 0 ? SURE : 1; // it is green above that
  meter.value = confidence;
  part("confidence").textContent = draw.percent(confidence);
  part("form").textContent = parse.form;
  part("tree").replaceChildren(draw.tree(explanation.tree));
  part("attention").replaceChildren(draw.attention(explanation));
  part("examples").hidden = true;
  part("result").hidden = part("details").hidden = false;
  if (confidence < SURE) teach.open(parse);
}

async function ask() {
  part("status").textContent = "";
  await show(sentence.value);
  const spoken = draw.element("span", { className: "unseen" }, `${part("doubts").textContent} ${part("meaning").textContent}`);
  part("status").replaceChildren(shown ? spoken : "That has no words.");
}

async function describeServer() {
  const { model, examples, forms, tools, chat } = await api.overview();
  Object.assign(served, { calls: forms === "tools", labels: forms === "labels", tools });
  part("model").textContent = model.slice(0, 12);
  const offer = (/** @type {string} */ text) => draw.button(text, () => {
    sentence.value = text;
    sentence.focus();
    run(ask);
  });
  part("example-list").replaceChildren(...examples.map(offer));
  part("examples").hidden = examples.length === 0 || shown !== null;
  part("chat").hidden = !chat;
  if (chat) {
    const share = (/** @type {number} */ some, /** @type {number} */ all) => `${some} of ${all} (${draw.percent(some / Math.max(all, 1))})`;
    const agreement = chat.learning ? ` The fallback agreed with ${share(chat.agreed, chat.checked)} that it checked.` : "";
    part("chat-counts").textContent = `Answered here: ${share(chat.local, chat.local + chat.forwarded)}.${agreement}`;
  }
}

async function listLessons() {
  const owner = userName();
  /** @type {api.Lesson[]} */
  let lessons;
  try {
    await describeServer();
    ({ lessons } = await api.listLessons(owner));
  } catch (error) {
    part("lessons").replaceChildren();
    part("no-lessons").hidden = true;
    part("lost-lessons").hidden = false;
    throw error;
  }
  // A lesson that was undone keeps its place, so that no other slides under the pointer.
  const gone = undone?.owner === owner ? undone : null;
  const rows = [...lessons, ...(gone ? [gone.lesson] : [])].sort((a, b) => b.id - a.id).map((lesson) => {
    const action = lesson === gone?.lesson ? draw.button("Redo", () => run(redo)) : draw.button("Undo", () => run(() => undo(owner, lesson)));
    const row = draw.lesson(lesson, served.calls, action);
    row.classList.toggle("undone", lesson === gone?.lesson);
    return row;
  });
  part("lost-lessons").hidden = true;
  part("no-lessons").hidden = lessons.length > 0;
  part("lessons").replaceChildren(...rows);
}

/** @param {string} news what changed the lessons */
async function refresh(news) {
  await listLessons();
  if (shown) await show(shown.sentence);
  part("status").textContent = news;
}

/**
 * @param {string} owner
 * @param {api.Lesson} lesson
 */
async function undo(owner, lesson) {
  if (undone?.owner === owner && undone.lesson.id === lesson.id) return;
  await api.forget(owner, lesson.id);
  undone = { owner, lesson, key: api.newKey() };
  sentence.focus();
  await refresh(`Forgot “${lesson.pairs[0]?.new ?? lesson.examples?.[0].sentence}”.`);
}

async function redo() {
  if (!undone) return;
  const { pairs, examples, only_this } = undone.lesson;
  await api.teach(undone.owner, { ...(examples ? { examples } : { pairs }), only_this }, undone.key);
  undone = null;
  sentence.focus();
  await refresh("Learned it again.");
}

teach.whenLearned(refresh);
on("ask", "submit", ask);
on("retry", "click", () => refresh(""));

on("correct", "click", () => {
  if (shown) teach.open(shown);
  part("teach").focus();
});

on("user", "change", () => {
  localStorage.setItem("user", (user.value = userName()));
  return refresh("");
});

on("sign-in", "submit", () => {
  api.useToken(find("token", HTMLInputElement).value.trim());
  part("sign-in").hidden = true;
  sentence.focus();
  return refresh("");
});

user.value = localStorage.getItem("user") ?? user.value;
run(() => refresh(""));
