// Asks what a sentence meant, shows what learning that would change, and teaches it on a yes.

import * as api from "./api.js";
import * as call from "./call.js";
import * as draw from "./draw.js";
import { SURE, find, on, part, run, served, userName } from "./page.js";

const known = find("known", HTMLInputElement);
const label = find("label", HTMLInputElement);
const onlyThis = find("only-this", HTMLInputElement);

/** @typedef {{teaching: api.Teaching, key: string}} Proposal */

/** The sentence in question. */
let sentence = "";
/** @type {Proposal | null} What a yes would teach. */
let proposal = null;
/** @type {(news: string) => Promise<void>} */
let afterLearning = async () => {};

/** @param {typeof afterLearning} listener */
export function whenLearned(listener) {
  afterLearning = listener;
}

/** @param {Proposal | null} next */
function setProposal(next) {
  proposal = next;
  part("confirm").hidden = !next;
  part("ways").hidden = Boolean(next);
}

export function close() {
  setProposal(null);
  part("teach").hidden = true;
  part("correct").hidden = false;
}

/**
 * Asks the question, and leaves the focus where it is.
 * @param {api.Parse} parse
 */
export function open(parse) {
  sentence = parse.sentence;
  setProposal(null);
  known.value = label.value = "";
  const example = parse.explanation?.nearest?.[0]?.sentence;
  part("hint").textContent = example ? `I know sentences like “${example}”.` : "";
  // A reading that is sure has just been called wrong.
  const forms = (parse.n_best ?? []).map(({ form }) => form).slice(parse.confidence >= SURE ? 1 : 0);
  part("readings").replaceChildren(...forms.map((form) => draw.button(draw.plainly(form, served.calls), () => run(() => proposeForm(form)))));
  part("naming").hidden = !served.labels;
  part("calling").hidden = !served.calls;
  if (served.calls) call.start(parse.form);
  part("teach").hidden = false;
  part("correct").hidden = true;
}

/**
 * @param {api.Teaching} teaching
 * @returns {Promise<boolean>} whether there is anything to learn
 */
async function preview(teaching) {
  const { learned, changes = [] } = await api.preview(userName(), teaching);
  if (learned.length === 0) return false;
  const others = changes.length > 0 ? " Other sentences would change too, such as:" : "";
  part("reach").textContent = `I would learn ${learned.join("; ")}.${others}`;
  part("changes").replaceChildren(
    ...changes.map((change) => draw.element("li", {}, draw.element("q", {}, change.sentence), ` as ${draw.plainly(change.after, served.calls)}`)),
  );
  onlyThis.checked = teaching.only_this ?? false;
  setProposal({ teaching, key: api.newKey() });
  return true;
}

/**
 * @param {api.Teaching} teaching
 * @param {string} form
 * @param {string} warning
 */
async function propose(teaching, form, warning) {
  part("taught").textContent = sentence;
  part("understood").textContent = draw.plainly(form, served.calls);
  part("warning").textContent = warning;
  // The focus goes to the question and not to its yes, which one more Enter would press.
  if (await preview(teaching)) part("confirm").focus();
  else part("hint").textContent = "That is the same sentence, so there is nothing to learn. Try other words.";
}

/** @param {string} form */
const proposeForm = (form) => propose({ examples: [{ sentence, form }] }, form, "");

on("rephrase", "submit", async () => {
  const { form, confidence, unknown_words, sentence: other } = await api.parse(userName(), known.value);
  if (!form || unknown_words.length > 0) {
    part("hint").textContent = form ? `I do not know ${unknown_words.map((word) => `“${word}”`).join(", ")}. Try other words.` : "That has no words.";
    known.select();
    return;
  }
  const warning = confidence < SURE ? `I am only ${draw.percent(confidence)} sure that “${other}” means this.` : "";
  await propose({ pairs: [{ new: sentence, known: other }] }, form, warning);
});

on("naming", "submit", () => proposeForm(label.value.trim()));
on("calling", "submit", () => proposeForm(call.form()));

on("only-this", "change", async () => {
  const wanted = onlyThis.checked;
  onlyThis.checked = !wanted; // until the server has said what that would do
  if (proposal) await preview({ ...proposal.teaching, only_this: wanted });
});

on("no", "click", () => {
  setProposal(null);
  part("teach").focus();
});

on("yes", "click", async () => {
  if (!proposal) return; // the second half of a double click
  const lesson = await api.teach(userName(), proposal.teaching, proposal.key);
  close();
  find("sentence", HTMLInputElement).select();
  part("sentence").focus();
  await afterLearning(`Learned ${lesson.learned.join("; ")}.`);
});

function cancel() {
  close();
  part("sentence").focus();
}

on("cancel", "click", cancel);
document.addEventListener("keydown", ({ key }) => key === "Escape" && !part("teach").hidden && run(cancel));
