// Plays a user in code-server, for tests/vscode. Arguments: Chromium, the address, and a folder for screenshots.
import { join } from "node:path";
import process from "node:process";
import { chromium } from "playwright-core";

const [executablePath, address, screenshots] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 1000, height: 620 } });
page.setDefaultTimeout(90_000);

const snap = (name) => page.screenshot({ path: join(screenshots, `${name}.png`) });
const find = (selector, hasText) => page.locator(selector, { hasText }).first();

async function goTo(line, column) {
  await page.keyboard.press("Control+g");
  await find(".quick-input-widget input").fill(`:${line}:${column}`);
  await find(".quick-input-list .monaco-list-row", `line ${line}`).waitFor();
  await page.keyboard.press("Enter");
  await find(".statusbar-item", `Ln ${line}, Col ${column}`).waitFor();
}

async function mendTheError() {
  await find(".squiggly-error").waitFor({ state: "attached" });
  await find(".codelens-decoration a", "Run").waitFor();
  await page.keyboard.press("F8");
  await find(".marker-widget", "%scael").waitFor();
  await snap("error");
  await page.keyboard.press("Escape");
  await goTo(7, 27);
  for (let count = 0; count < 3; count++) {
    await page.keyboard.press("Delete");
  }
  await page.keyboard.press("Control+Space");
  await find(".suggest-widget .monaco-list-row.focused", "%scale").waitFor();
  await page.keyboard.press("Enter");
  await find(".squiggly-error").waitFor({ state: "detached" });
}

async function lowerTheLoop() {
  await find(".editor-instance .view-line", "affine.for").click();
  await goTo(9, 29);
  await page.keyboard.press("Control+.");
  await find(".action-widget .monaco-list-row.focused", "lower-affine").waitFor();
  await snap("actions");
  await page.keyboard.press("Enter");
  await find(".view-line", "scf.for").waitFor();
  await page.keyboard.press("Control+s");
  await find(".tab.dirty").waitFor({ state: "detached" });
}

async function run() {
  await find(".codelens-decoration a", "Run").click();
  await find(".quick-input-title", "%scale").waitFor();
  await find(".quick-input-widget input").fill("1.5");
  await snap("prompt");
  await page.keyboard.press("Enter");
  await find(".output-view .view-line", "finished").waitFor();
  process.stdout.write((await page.locator(".output-view .view-line").allTextContents()).join("\n"));
}

async function hover() {
  await goTo(3, 14);
  await page.keyboard.press("Control+k");
  await page.keyboard.press("Control+i");
  await find(".monaco-hover:visible", "The arith dialect").waitFor();
  await snap("hover");
}

try {
  await page.goto(address);
  await find(".explorer-item", "sum.mlir").dblclick();
  await page.keyboard.press("Control+b");
  await mendTheError();
  await run();
  await lowerTheLoop();
  await hover();
} catch (error) {
  await snap("failure");
  throw error;
} finally {
  await browser.close();
}
