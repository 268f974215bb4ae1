// The project's own files, opt tool and server.
import assert from "node:assert/strict";
import { copyFile, mkdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { LENS, STAGE, STATUS, TOAST } from "../user.mjs";

const IRDL = `irdl.dialect @other {
  irdl.operation @thing {
    %any = irdl.any
    irdl.operands(needed: %any)
  }
}
`;

/** Both files are new, so only the editor's watchers can tell the server of them. */
async function newFilesOnDisk(user) {
  await user.open("lamp.mlir");
  await user.see(".squiggly-warning");
  await user.write("mlir-lsp.toml", '[diagnostics]\nunknown-dialect = "off"\n');
  await user.seeNo(".squiggly-warning");
  await user.write("other.irdl", IRDL);
  await user.see(".squiggly-error");
  await user.see(STATUS, /3 dialects\s*$/);
  await rm(join(user.workspace, "other.irdl"));
  await user.see(STATUS, "1 op not checked");
}

async function runLine(user) {
  await user.open("twice.mlir");
  await user.click(LENS, "Run these passes");
  await user.see(`${STAGE} .view-line`, /return\s(%\w+),\s\1/);
  await user.seeStage("cse (1 of 1)", "twice.mlir");
  await user.snap("run-line");
}

/** The view stays with its part when lines are added above it. */
async function runLineOfALaterPart(user) {
  await user.open("parts.mlir");
  await user.goTo(4, 1);
  await user.lowerTo("RUN line 1");
  await user.seeStage("cse (1 of 1)", "parts.mlir");
  await user.see(`${STAGE} .view-line`, "@second");
  await user.goTo(2, 1);
  await user.page.keyboard.insertText("\n\n\n\n");
  await user.see(".sidebar .message", "has changed");
  const shown = await user.find(STAGE).locator("[data-uri]").first().getAttribute("data-uri");
  await user.save();
  await user.see(`${STAGE} [data-uri]:not([data-uri="${shown}"]) .view-line`, "@second");
  await user.seeStage("cse (1 of 1)", "parts.mlir");
}

/** By the light bulb, whose list the server was asked for in passing. */
async function toolPass(user) {
  await user.open("twice.mlir");
  await user.goTo(3, 10);
  await user.chooseAction("Run a pass of your opt tool", "tool-actions", () => user.click(".lightBulbWidget:visible"));
  await user.pick("--cse");
  await user.see(".tab", "Preview: Run");
  await user.see(TOAST, /Apply or Discard.*--cse/);
  await user.click('.editor-actions a[aria-label^="Discard Lowering"]');
  await user.find(TOAST).waitFor({ state: "hidden" });
  await user.seeNo(".tab", "Preview");
  assert.equal(await user.find(".tab.dirty").count(), 0);
}

async function bytecode(user) {
  await user.quickOpen("packed.mlirbc");
  await user.see(".view-line", "arith.addi");
  await user.see(STATUS, /mlir-lsp: \d/);
  await copyFile(join(user.workspace, ".rebuilt"), join(user.workspace, "packed.mlirbc"));
  await user.click(".view-line", "vector.print");
  await user.press("Control+Shift+k", "Home");
  await user.page.keyboard.insertText("%square = arith.muli %arg1, %arg1 : index\n");
  await user.save();
  await user.snap("bytecode");
}

async function badBytecode(user) {
  await user.quickOpen("torn.mlirbc");
  await user.see(TOAST, "mlir-opt");
  await user.snap("bad-bytecode");
}

async function brokenServer(user) {
  await user.write(".vscode/settings.json", '{"mlirLsp.serverPath": ".vscode/old-python"}');
  try {
    await user.see(TOAST, "old-python, did not start");
    assert.equal(await user.page.locator(TOAST).count(), 1);
  } finally {
    await user.write(".vscode/settings.json", "{}");
  }
  await user.open("blur.mlir");
}

async function workspaceServer(user) {
  await mkdir(join(user.workspace, ".venv/bin"), { recursive: true });
  await rename(join(user.workspace, ".spare/mlir-lsp"), join(user.workspace, ".venv/bin/mlir-lsp"));
  await user.command("mlir-lsp: Restart Server");
  await user.until(() => user.read(".venv/bin/mlir-lsp.started"));
  await user.open("blur.mlir");
  await user.see(LENS, "Run");
}

export default {
  ...{ newFilesOnDisk, runLine, runLineOfALaterPart, toolPass },
  ...{ bytecode, badBytecode, brokenServer, workspaceServer },
};
