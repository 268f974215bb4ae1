// In order, on the files of tests/vscode/workspace. Each starts with no editor open.
import assert from "node:assert/strict";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";

const LENS = ".codelens-decoration a";
const OUTPUT = ".output-view .view-line";
const STAGE = ".monaco-diff-editor .editor.modified";
const STATUS = ".statusbar-item";
const TOAST = ".notification-toast";

async function untrusted(user) {
  await user.see(STATUS, "Restricted Mode");
  await user.open("sum.mlir");
  await user.see(".squiggly-error");
  await user.see(STATUS, "3 dialects");
  await user.goTo(4, 14);
  await user.hover("affine.for");
  assert.equal(await user.find(LENS).count(), 0);
  await user.snap("untrusted");
  await user.command("Manage Workspace Trust");
  await user.find(".workspace-trust-editor .monaco-button", /^\s*Trust\s*$/).click();
  await user.seeNo(STATUS, "Restricted Mode");
}

/** The workspace's settings name it, and count only now that it is trusted. */
async function oldPython(user) {
  try {
    await user.see(TOAST, "needs Python 3.11 or later, and found only 3.9");
    await user.snap("old-python");
  } finally {
    await writeFile(join(user.workspace, ".vscode/settings.json"), "{}");
  }
  await user.command("Notifications: Clear All Notifications");
}

async function quickFix(user) {
  await user.open("sum.mlir");
  await user.see(LENS, "Run");
  await user.see(".squiggly-error");
  await user.goTo(7, 27);
  await user.chooseAction("%scale", "quick-fix");
  await user.seeNo(".squiggly-error");
  await user.save();
  assert.match(await user.read("sum.mlir"), /arith.mulf %scale, %x/);
}

async function hoverAndRename(user) {
  await user.open("sum.mlir");
  await user.see(STATUS, "3 dialects");
  await user.goTo(3, 14);
  await user.hover("The arith dialect");
  await user.snap("hover");
  await user.goTo(3, 5);
  await user.insist(() => user.press("F2"), ".rename-box input:focus");
  await user.find(".rename-box input").fill("%start");
  await user.press("Enter");
  await user.see(".view-line", "%start");
  await user.save();
  assert.match(await user.read("sum.mlir"), /%start = arith.constant.*%acc = %start/s);
}

async function preview(user) {
  await user.open("sum.mlir");
  await user.goTo(4, 14);
  await user.chooseAction("lower-affine to the affine.for", "actions");
  await user.see(`${STAGE} .view-line`, "scf.for");
  await user.see(".monaco-diff-editor .line-insert");
  assert.equal(await user.find(".tab.dirty").count(), 0);
  await user.snap("preview");
  await user.find(`${TOAST} .monaco-button`, "Apply").click();
  await user.seeNo(".tab", "Preview");
  await user.save();
  assert.match(await user.read("sum.mlir"), /each scaled.*%total = scf.for %i/s);
}

async function pipeline(user) {
  const before = await user.read("blur.mlir");
  await user.page.setViewportSize({ width: 1400, height: 480 });
  await user.open("blur.mlir");
  await user.command("mlir-lsp: Lower to");
  await user.find(".quick-input-title", "Lower to").waitFor();
  await user.pick("llvm", "The llvm dialect", null);
  await user.see(".tab", "lower-affine (1 of");
  await user.see(".sidebar .monaco-list-row", "convert-to-llvm");
  await user.find(".editor-instance > .monaco-editor .view-line span span", /^%a$/).click();
  const marked = async () => String(await user.highlighted(STAGE));
  const expectMarked = (pattern) => user.until(async () => assert.match(await marked(), pattern));
  await expectMarked(/memref.load/);
  assert.doesNotMatch(await marked(), /addf|store|%b/);
  await user.see(".monaco-diff-editor .line-insert");
  await user.see(".editor-group-container.active .tab.active", "blur.mlir");
  await user.snap("pipeline");
  await user.command("mlir-lsp: Next Stage");
  await user.see(".tab", "(2 of");
  await user.find(".sidebar .monaco-list-row", "convert-to-llvm").click();
  await expectMarked(/llvm\.load/);
  await user.snap("pipeline-llvm");

  await user.command("mlir-lsp: Lower to");
  await user.find(".quick-input-title", "Lower to").waitFor();
  await user.pick("Passes", "one by one", null);
  await user.find(".quick-input-title", "Passes").waitFor();
  await user.press("Enter");
  await user.answer("Order and options", "--lower-affine cse");
  await user.see(".tab", "lower-affine (1 of 2)");
  assert.equal(await user.read("blur.mlir"), before);
}

async function ownDialect(user) {
  await user.open("lamp.mlir");
  await user.see(".squiggly-error");
  await user.see(STATUS, "3 dialects, 1 op not checked");
  await user.goTo(2, 7);
  await user.hover("Turns the lamp down");
  await user.snap("dialect");
  await writeFile(join(user.workspace, "Lamp.td"), (await user.read("Lamp.td")).replace("I32", "F32"));
  await user.seeNo(".squiggly-error");
}

async function installAndRun(user) {
  await user.open("pick.mlir");
  const run = async (index) => {
    await user.find(LENS, "Run").click();
    await user.answer("%row", "[1.5, 2.5, 3.5]");
    await user.answer("%i", index);
  };
  await run("1");
  await user.see(TOAST, "needs llvmlite");
  await user.snap("offer");
  await user.find(`${TOAST} .monaco-button`, "Install").click();
  await user.see(TOAST, "Installing");
  await user.find(OUTPUT, /finished\sin/).waitFor({ timeout: 600_000 });
  await user.see(OUTPUT, "2.500000e+00");
  await run("7");
  await user.see(".squiggly-error");
  await user.until(async () => assert.match(await user.writtenAfter("memref.load"), /\[7\] is out of bounds/));
  await user.snap("fault");
}

async function stop(user) {
  await user.open("forever.ttir");
  await user.find(LENS, "Run").click();
  await user.see(OUTPUT, "spinning");
  await user.snap("running");
  await user.find(STATUS, "Stop").click();
  await user.see(OUTPUT, "cancelled");
  await user.seeNo(STATUS, "Stop");
  await user.press("Control+j");
}

async function assemblyFollowsASave(user) {
  await user.open("blur.mlir");
  await user.command("mlir-lsp: Lower to");
  await user.find(".quick-input-title", "Lower to").waitFor();
  await user.pick("asm", "assembly", null);
  await user.see(".tab", "lower-affine (1 of");
  await user.find(".sidebar .monaco-list-row", /^\s*asm/).click();
  const assembly = '.monaco-editor[data-uri*="asm.s"]';
  await user.see(`${assembly} .view-line`, "blur");
  await user.find(".editor-instance > .monaco-editor .view-line span span", /^addf$/).dblclick();
  await user.until(async () => assert.match(String(await user.highlighted(assembly)), /add/));
  await user.snap("assembly");
  await user.page.keyboard.insertText("mulf");
  await user.see(".sidebar .message", "has changed");
  await user.save();
  await user.see(`${assembly} .view-line`, "mul");
  await user.see(".editor-group-container.active .tab.active", "blur.mlir");
}

async function runLine(user) {
  await user.open("twice.mlir");
  await user.find(LENS, "Run these passes").click();
  await user.see(`${STAGE} .view-line`, /return\s%0,\s%0/);
  await user.snap("run-line");
}

async function bytecode(user) {
  await user.pick("packed.mlirbc");
  await user.find(".view-line", "arith.addi").click();
  await user.press("Control+Shift+k", "Home");
  await user.page.keyboard.insertText("%0 = arith.muli %arg0, %arg0 : i32\n");
  await user.save();
  await user.snap("bytecode");
}

async function toolPass(user) {
  await user.open("twice.mlir");
  await user.goTo(3, 10);
  await user.chooseAction("Run a pass of your opt tool", "tool-actions");
  await user.pick("--cse", "--cse", null);
  await user.see(".tab", "Preview: Run");
  await user.find(`${TOAST} .monaco-button`, "Discard").click();
  await user.seeNo(".tab", "Preview");
  assert.equal(await user.find(".tab.dirty").count(), 0);
}

async function badBytecode(user) {
  await user.pick("torn.mlirbc");
  await user.see(TOAST, "mlir-opt");
  await user.snap("bad-bytecode");
  await user.command("Notifications: Clear All Notifications");
}

async function workspaceServer(user) {
  await mkdir(join(user.workspace, ".venv/bin"), { recursive: true });
  await rename(join(user.workspace, ".vscode/own-server"), join(user.workspace, ".venv/bin/mlir-lsp"));
  await user.command("mlir-lsp: Restart Server");
  await user.until(() => user.read(".venv/bin/mlir-lsp.started"));
  await user.open("blur.mlir");
  await user.see(LENS, "Run");
}

async function walkthrough(user) {
  await user.command("Welcome: Open Walkthrough");
  await user.pick("Get started with mlir-lsp", "Get started with mlir-lsp", null);
  await user.see(".getting-started-step", "Watch a lowering");
  await user.snap("walkthrough");
}

async function markdown(user) {
  await user.open("notes.md");
  await user.see(".view-line span span", /^addf$/);
  assert.equal(await user.find(".view-line span span", /^mulf$/).count(), 0);
}

export default {
  ...{ untrusted, oldPython, quickFix, hoverAndRename, preview, ownDialect, markdown },
  ...{ pipeline, installAndRun, stop, assemblyFollowsASave },
  ...{ runLine, toolPass, bytecode, badBytecode, walkthrough, workspaceServer },
};
