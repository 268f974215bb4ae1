import assert from "node:assert/strict";
import { STAGE, TOAST } from "../user.mjs";

async function preview(user) {
  await user.open("sum.mlir");
  await user.goTo(4, 14);
  await user.chooseAction("lower-affine to the affine.for", "actions");
  await user.see(`${STAGE} .view-line`, "scf.for");
  await user.see(".monaco-diff-editor .line-insert");
  assert.equal(await user.find(".tab.dirty").count(), 0);
  await user.snap("preview");
  await user.click(`${TOAST} a`, "Apply");
  await user.seeNo(".tab", "Preview");
  await user.seeNo(TOAST, "Discard");
  await user.save();
  assert.match(await user.read("sum.mlir"), /each scaled.*%total = scf.for %i/s);
}

async function outdatedPreview(user) {
  const show = async () => {
    await user.goTo(2, 5);
    await user.chooseAction("lower-affine to the affine.for", "actions-again");
    await user.see(TOAST, "Discard");
  };
  await user.open("prefix.mlir");
  await show();
  await user.click(".tab", "Preview", { button: "middle" });
  await user.seeNo(TOAST, "Discard");
  await show();
  await user.click(".tab", "prefix.mlir");
  await user.goTo(1, 1);
  await user.page.keyboard.insertText(" ");
  await user.seeNo(TOAST, "Discard");
  await user.seeNo(".tab", "Preview");
  await user.command("Notifications: Show Notifications");
  await user.see(".notifications-center.visible");
  assert.equal(await user.find(".notifications-center .notification-list-item", "Discard").count(), 0);
  await user.snap("preview-outdated");
}

/** A checkout replaces the lines around the cursor, and moves its part. */
async function refreshStaysOnItsPart(user) {
  const part = (name, op) => `func.func @${name}(%x: i32) -> i32 {\n  %y = arith.${op} %x, %x : i32\n  return %y : i32\n}\n`;
  const file = (...parts) => `// RUN: my-opt %s --split-input-file\n${parts.join("// -----\n")}`;
  await user.write("moving.mlir", file(part("first", "addi"), part("second", "addi")));
  await user.open("moving.mlir");
  await user.goTo(8, 3);
  await user.lowerTo("Passes", `--pass-pipeline='builtin.module(func.func(cse, canonicalize))' "lower-affine"`);
  await user.seeStage("cse (1 of 3)", "moving.mlir");
  await user.write("moving.mlir", file(part("zeroth", "subi"), part("first", "subi"), part("second", "muli")));
  await user.see(".sidebar .message", "has changed");
  await user.command("mlir-lsp: Refresh Pipeline");
  await user.see(`${STAGE} .view-line`, "muli");
  await user.see(`${STAGE} .view-line`, "@second");
  await user.snap("refreshed");
}

async function pipeline(user) {
  const before = await user.read("blur.mlir");
  await user.open("blur.mlir");
  await user.lowerTo("llvm");
  await user.seeStage("lower-affine (1 of", "blur.mlir");
  await user.goTo(6, 6);
  const marked = async () => String(await user.highlighted(STAGE));
  const expectMarked = (pattern) => user.until(async () => assert.match(await marked(), pattern));
  await expectMarked(/memref.load/);
  assert.doesNotMatch(await marked(), /addf|store|%b/);
  await user.see(".monaco-diff-editor .line-insert");
  await user.snap("pipeline");
  await user.command("mlir-lsp: Next Stage");
  await user.seeStage("convert-scf-to-cf (2 of", "blur.mlir");
  await user.click(".sidebar .monaco-list-row", "convert-to-llvm");
  await expectMarked(/llvm\.load/);
  await user.snap("pipeline-llvm");

  await user.lowerTo("Passes", "--lower-affine cse");
  await user.seeStage("lower-affine (1 of 2)", "blur.mlir");
  assert.equal(await user.read("blur.mlir"), before);
}

async function pipelineBesideAnError(user) {
  await user.open("halves.mlir");
  await user.see(".squiggly-error");
  await user.goTo(6, 3);
  await user.lowerTo("llvm");
  await user.seeStage("convert-to-llvm (1 of", "halves.mlir");
  await user.see(".sidebar .message", "Only @right");
  await user.snap("pipeline-alone");
}

/** The diff of a long stage would freeze the window. */
async function longPipeline(user) {
  await user.see(".sidebar .welcome-view", "See what each pass does");
  await user.open("long.mlir");
  await user.lowerTo("Passes", "convert-to-llvm");
  await user.seeStage("convert-to-llvm (1 of 1)", "long.mlir");
  await user.see('.editor-instance > .monaco-editor[data-uri^="mlir-lsp-stage"] .view-line', "llvm.add");
}

export default { preview, outdatedPreview, refreshStaysOnItsPart, pipeline, pipelineBesideAnError, longPipeline };
