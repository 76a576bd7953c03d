// Walks through the page in headless Chromium, mostly by keyboard. TestPage runs it.
// Usage: node story.js CHROMIUM URL URL_WITH_TOKEN TOKEN URL_WITH_TOOLS SCREENSHOT_FOLDER

import assert from "node:assert/strict";
import { createServer } from "node:http";
import { once } from "node:events";
import { join } from "node:path";
import { chromium } from "playwright-core";

const [executablePath, url, urlWithToken, token, urlWithTools, screenshots] = process.argv.slice(2);
const OFF = "turn off · lights · kitchen";

const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const page = await browser.newPage({ viewport: { width: 900, height: 600 } });
page.setDefaultTimeout(40_000);

/** @type {string[]} */
const troubles = [];
page.on("pageerror", (error) => troubles.push(error.message));
page.on("dialog", (dialog) => troubles.push(`a dialog: ${dialog.message()}`));
page.on("console", (message) => message.text().includes("Content Security Policy") && troubles.push(message.text()));
page.on("request", (request) => new URL(request.url()).hostname === "127.0.0.1" || troubles.push(request.url()));

/**
 * @param {string} selector
 * @param {string} [hasText]
 */
const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/** @param {string} name */
const screenshot = (name) => page.screenshot({ path: join(screenshots, `${name}.png`), fullPage: true });

/**
 * Replaces the text of the field that should have the focus, and submits it.
 * @param {string} id
 * @param {string} text
 */
async function enter(id, text) {
  await see(`#${id}:focus`);
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
  await page.keyboard.press("Enter");
}

/**
 * @param {string} selector
 * @param {string} key
 */
async function tabTo(selector, key = "Tab") {
  for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
    assert.ok(presses < 20, `the keyboard cannot reach ${selector}`);
    await page.keyboard.press(key);
  }
}

/** @param {string} selector */
async function press(selector) {
  await tabTo(selector);
  await page.keyboard.press("Enter");
}

/** @param {string} known */
async function rephrase(known) {
  await tabTo("#known");
  await enter("known", known);
  await see("#confirm:focus");
}

const lessonCount = () => page.locator("#lessons li:not(.undone)").count();

async function learnsAndForgets() {
  await page.goto(url);
  await see("#example-list button");
  await enter("sentence", "turn off the kitchn lights");
  await see(".sure #meaning", OFF);
  await see("#corrections", "kitchen");
  assert.deepEqual(await page.locator("#tree .atom").allTextContents(), ["kitchen:room"]);
  assert.equal(await page.locator("#attention thead th[scope]").count(), 5);
  assert.match(await page.innerText("#confidence"), /^\d+%$/);
  assert.ok(await page.isHidden("#teach"));

  await enter("sentence", "hello world");
  await see("#doubts", "world");
  assert.equal(await page.innerText("#meaning"), "");
  await page.keyboard.press("Escape");
  await page.locator("#teach").waitFor({ state: "hidden" });

  await enter("sentence", "kill the hall lights");
  await see("#words mark", "kill");
  await see("#teach");
  await see("#sentence:focus");
  await tabTo("#known");
  await enter("known", "zap the hall lights");
  await see("#hint", "zap");
  await rephrase("turn on the hall lights");
  await press("#no");
  await rephrase("turn off the hall lights");
  await see("#understood", "turn off · lights · hall");
  await see("#changes q", "kill");
  await page.keyboard.press("Enter");
  await screenshot("asking");
  assert.equal(await lessonCount(), 0, "it learned without a yes");
  await press("#yes");
  await see("#lessons li", "kill the hall lights");

  await page.reload();
  await enter("sentence", "kill the kitchen lights");
  await see(".sure #meaning", OFF);
  await see("#reworded");
  assert.equal(await page.locator("#words mark").count(), 0);
  await screenshot("learned");
  await press("#lessons button");
  await see("#no-lessons");
  await see("#words mark", "kill");
  await press("#lessons .undone button");
  await see(".sure #meaning", OFF);
}

async function correctsASureParseOnceThoughAReplyIsLost() {
  await enter("sentence", "switch off the study lamps");
  await see(".sure #meaning", "study");
  await press("#correct");
  await see("#teach:focus");
  await tabTo("#known");
  await enter("known", "Switch off the study lamps!");
  await see("#hint", "nothing to learn");
  await page.locator("#readings button").first().click();
  await see("#confirm:focus");
  const meant = await page.innerText("#understood");
  await page.click("#only-this");
  await see("#reach", "this sentence alone");
  await page.route("**/lessons", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await page.click("#yes");
  await see("#error", "does not answer");
  await page.click("#yes");
  await see("#meaning", meant);
  assert.equal(await lessonCount(), 2);

  await page.locator("#lessons button").first().dblclick({ delay: 150 });
  await see("#lessons .undone");
  await see("#status", "Forgot");
  assert.equal(await lessonCount(), 1);
}

async function showsWhatFailed() {
  await page.focus("#sentence");
  await page.route("**/v1/parse", (route) => route.abort(), { times: 1 });
  await enter("sentence", "lock the back door");
  await see("#error", "does not answer");
  assert.ok(await page.isHidden("#result"), "an old meaning is still on show");

  await page.route("**/v1/parse", (route) => see("#status", "Waiting").then(() => route.continue()), { times: 1 });
  await enter("sentence", "lock the back door");
  await see("#meaning", "lock");

  await page.route("**/lessons", (route) => route.abort(), { times: 1 });
  await page.reload();
  await see("#lost-lessons");
  assert.ok(await page.isHidden("#no-lessons"));
  await page.click("#retry");
  await see("#lessons li");

  await page.focus("#user");
  await enter("user", "/");
  await see("#error", "a letter or a digit");
  await enter("user", "guest ");
  await see("#lessons li");
}

async function keepsTextAsTextOnAPhone() {
  const markup = `<script>alert("x")</script>`;
  await page.setViewportSize({ width: 340, height: 500 });
  await page.emulateMedia({ colorScheme: "dark" });
  await enter("user", `../${markup}'`);
  await see("#no-lessons");
  await tabTo("#sentence");
  await enter("sentence", `${markup} the hall lights`);
  await see("#words", "script");
  await rephrase("turn off the hall lights");
  await screenshot("phone");
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  assert.ok(overflow <= 0, `the page is ${overflow} pixels too wide`);
  await page.route("**/lessons", (route) => route.abort(), { times: 1 });
  await press("#yes");
  await see("#error", "does not answer");
  const top = (await page.locator("#error").boundingBox())?.y ?? -1;
  assert.ok(top >= 0 && top < 500, "the error is off the screen");
  await page.keyboard.press("Enter");
  await see("#lessons q", markup);
  assert.equal(await page.locator("body script").count(), 0);
}

async function teachesAToolAndItsArguments() {
  await page.goto(urlWithTools);
  await see("#example-list button");
  await enter("sentence", "gloom in the garage at 20");
  await see("#result");
  if (await page.isVisible("#correct")) await page.click("#correct");
  await page.selectOption("#tool", "dim");
  await page.getByLabel("room").selectOption("garage");
  await page.getByLabel("percent").fill("20");
  await page.click("#calling button");
  await see("#confirm:focus");
  await screenshot("tool");
  await press("#yes");
  await see(".sure #meaning", "dim — ");
  assert.match(await page.innerText("#meaning"), /(?=.*room: garage)(?=.*percent: 20)/);
}

async function anotherOriginCannotTeach() {
  const site = createServer((_, response) => response.end("another site")).listen(0, "127.0.0.1");
  await once(site, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (site.address());
  const lessons = `${url}/v1/users/visitor/lessons`;
  await page.goto(`http://127.0.0.1:${port}`);
  const reply = page.waitForResponse(lessons);
  const body = JSON.stringify({ pairs: [{ new: "kill the hall lights", known: "turn off the hall lights" }] });
  await page.evaluate(({ lessons, body }) => void fetch(lessons, { method: "POST", mode: "no-cors", body }).catch(() => {}), { lessons, body });
  assert.equal((await reply).status(), 403);
  assert.deepEqual((await (await fetch(lessons)).json()).lessons, []);
  site.close().closeAllConnections();
}

async function asksForTheToken() {
  await page.goto(urlWithToken);
  await enter("token", "wrong");
  await see("#error", "wrong");
  await enter("token", "пароль’");
  await see("#error", "plain letters");
  await enter("token", token);
  await enter("sentence", "turn off the kitchen lights");
  await see("#meaning", OFF);
}

try {
  await learnsAndForgets();
  await correctsASureParseOnceThoughAReplyIsLost();
  await showsWhatFailed();
  await keepsTextAsTextOnAPhone();
  await teachesAToolAndItsArguments();
  await anotherOriginCannotTeach();
  await asksForTheToken();
  assert.deepEqual(troubles, []);
} catch (error) {
  console.error(await page.innerText("body"), troubles);
  throw error;
} finally {
  await browser.close();
}
