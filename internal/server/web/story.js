// Walks through the page in headless Chromium, by keyboard alone. TestPage runs it.
// Usage: node story.js CHROMIUM URL URL_WITH_TOKEN TOKEN SCREENSHOT_FOLDER

import assert from "node:assert/strict";
import { createServer } from "node:http";
import { once } from "node:events";
import { join } from "node:path";
import { chromium } from "playwright-core";

const [executablePath, url, urlWithToken, token, screenshots] = process.argv.slice(2);
const OFF = "(turn_off (lights kitchen:room))";

const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const page = await browser.newPage({ viewport: { width: 900, height: 600 } });
page.setDefaultTimeout(120_000);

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
    assert.ok(presses < 12, `the keyboard cannot reach ${selector}`);
    await page.keyboard.press(key);
  }
}

/** @param {string} known */
async function rephrase(known) {
  await enter("known", known);
  await see("#yes:focus");
}

async function learnsAndForgets() {
  await page.goto(url);
  await enter("sentence", "turn off the kitchen lights");
  await see("#form", OFF);
  assert.deepEqual(await page.locator("#tree .atom").allTextContents(), ["kitchen:room"]);
  assert.equal(await page.locator("#attention thead th[scope]").count(), 5);
  assert.match(await page.innerText("#confidence"), /^\d+%$/);
  assert.ok(await page.isHidden("#teach"));

  await enter("sentence", "kill the hall lights");
  await see("#words mark", "kill");
  await see("#teach", "Say it another way?");
  await enter("known", "zap the hall lights");
  await see("#hint", "zap");
  await rephrase("turn on the hall lights");
  await tabTo("#no");
  await page.keyboard.press("Enter");
  await rephrase("turn off the hall lights");
  await see("#understood", "(turn_off (lights hall:room))");
  assert.equal(await page.locator("#lessons li").count(), 0, "it learned without a yes");
  await screenshot("asking");
  await page.keyboard.press("Enter");
  await see("#lessons li", "kill the hall lights");

  await page.reload();
  await enter("sentence", "kill the kitchen lights");
  await see("#form", OFF);
  await see("#reworded");
  assert.equal(await page.locator("#words mark").count(), 0);
  await screenshot("learned");
  await tabTo("#lessons button");
  await page.keyboard.press("Enter");
  await see("#no-lessons");
  await see("#words mark", "kill");
}

async function keepsTextAsTextOnAPhone() {
  const markup = `<script>alert("x")</script>`;
  await page.setViewportSize({ width: 340, height: 700 });
  await page.emulateMedia({ colorScheme: "dark" });
  await tabTo("#user", "Shift+Tab");
  await enter("user", `../${markup}'`);
  await tabTo("#sentence");
  await enter("sentence", `${markup} the hall lights`);
  await see("#words", "script");
  await rephrase("turn off the hall lights");
  await screenshot("phone");
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  assert.ok(overflow <= 0, `the page is ${overflow} pixels too wide`);
  await page.keyboard.press("Enter");
  await see("#lessons q", markup);
  assert.equal(await page.locator("body script").count(), 0);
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
  await enter("token", token);
  await enter("sentence", "turn off the kitchen lights");
  await see("#form", OFF);
}

try {
  await learnsAndForgets();
  await keepsTextAsTextOnAPhone();
  await anotherOriginCannotTeach();
  await asksForTheToken();
  assert.deepEqual(troubles, []);
} catch (error) {
  console.error(await page.innerText("body"), troubles);
  throw error;
} finally {
  await browser.close();
}
