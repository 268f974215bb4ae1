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
  await user.click(`${TOAST} .monaco-button`, "Apply");
  await user.seeNo(".tab", "Preview");
  await user.save();
  assert.match(await user.read("sum.mlir"), /each scaled.*%total = scf.for %i/s);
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

export default { preview, pipeline, pipelineBesideAnError, longPipeline };
