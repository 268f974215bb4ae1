// Plays each scene in code-server, for tests/vscode, and prints as JSON why each failed, or null.
// Arguments: Chromium, the address, the workspace, and a folder for screenshots.
import process from "node:process";
import { chromium } from "playwright-core";
import editing from "./scenes/editing.mjs";
import lowering from "./scenes/lowering.mjs";
import project from "./scenes/project.mjs";
import running from "./scenes/running.mjs";
import saving from "./scenes/saving.mjs";
import starting from "./scenes/starting.mjs";
import { User } from "./user.mjs";

const [executablePath, address, workspace, screenshots] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
// In order, on the files of tests/vscode/workspace. Each starts with no editor open.
const scenes = { ...starting, ...editing, ...lowering, ...running, ...saving, ...project };
const failures = {};
try {
  const page = await browser.newPage({ viewport: { width: 1400, height: 620 } });
  page.setDefaultTimeout(Number(process.env.MLIR_LSP_PATIENCE ?? 60) * 1000);
  const user = new User(page, workspace, screenshots);
  await page.goto(address, { timeout: 180_000 });
  await user.find(".explorer-item", "sum.mlir").waitFor({ timeout: 180_000 });
  for (const [name, scene] of Object.entries(scenes)) {
    const started = Date.now();
    try {
      await scene(user);
      failures[name] = null;
    } catch (error) {
      failures[name] = error.stack;
      await user.snap(`${name}-failed`);
    }
    process.stderr.write(`${name}: ${failures[name] ?? "ok"}, ${Date.now() - started} ms\n`);
    await user.tidy();
  }
} finally {
  await browser.close();
}
process.stdout.write(JSON.stringify(failures));
