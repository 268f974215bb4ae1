// What needs the compiled packages, beginning with installing them.
import assert from "node:assert/strict";
import { LENS, OUTPUT, STATUS, TOAST } from "../user.mjs";

const INSTALL = "mlir-lsp: Install llvmlite";
const DOWNLOAD = { timeout: 600_000 };

/** Keeps pip from installing these. */
function forbid(user, ...names) {
  return user.write(".constraints", names.map((name) => `${name}<0\n`).join(""));
}

async function cancelledInstall(user) {
  await forbid(user, "llvmlite", "numpy", "islpy");
  await user.command(INSTALL);
  await user.click(`${TOAST} .monaco-button`, "Cancel");
  await user.seeNo(TOAST, "Installing");
  await user.open("pick.mlir");
  assert.equal(await user.find(TOAST).count(), 0);
}

async function failedInstall(user) {
  await user.command(INSTALL);
  await user.see(TOAST, /The packages could not be installed: .*conflict/);
  await user.snap("failed-install");
}

/** One package that cannot be had does not keep the others out. */
async function installAndRun(user) {
  await forbid(user, "islpy");
  await user.open("pick.mlir");
  const run = async (index) => {
    await user.click(LENS, "Run");
    await user.answer("%row", "[1.5, 2.5, 3.5]");
    await user.answer("%i", index);
  };
  await run("1");
  await user.see(TOAST, "needs llvmlite");
  await user.snap("offer");
  await user.click(`${TOAST} .monaco-button`, "Install");
  await user.find(TOAST, "islpy could not be installed").waitFor(DOWNLOAD);
  await user.see(OUTPUT, /finished\sin/);
  await user.see(OUTPUT, "2.500000e+00");
  await user.see(OUTPUT, /argument\s1\s=\s\[1.5,/);
  await run("7");
  await user.see(".squiggly-error");
  await user.until(async () => assert.match(await user.writtenAfter("memref.load"), /\[7\] is out of bounds/));
  await user.snap("fault");
}

async function largeBuffers(user) {
  await user.open("large.mlir");
  await user.click(LENS, "Run");
  await user.answer("%large", "0.1");
  await user.answer("%small", "'[1, 3]'");
  await user.see(OUTPUT, /argument\s2\s=\s\[0.3333333333333333,\s3\]/);
  await user.see(TOAST, "were shortened");
  await user.snap("large-buffers");
  await user.click(`${TOAST} .monaco-button`, "Save");
  await user.click(".quick-input-widget .monaco-button", "Save Here");
  await user.see(OUTPUT, /saved\sargument1.npy,\sargument2.npy/);
  assert.match(await user.read("third-1/argument1.npy"), /'shape': \(100, 100\)/);
  await user.snap("large-buffers-saved");
}

async function stop(user) {
  await user.open("forever.ttir");
  await user.click(LENS, "Run");
  await user.see(OUTPUT, "spinning");
  await user.snap("running");
  await user.click(STATUS, "Stop");
  await user.see(OUTPUT, "cancelled");
  await user.find(STATUS, "Stop").waitFor({ state: "hidden" });
  await user.click(LENS, "Run");
  await user.find(STATUS, "Stop").waitFor();
  await user.command("mlir-lsp: Restart Server");
  await user.see(TOAST, "The server stopped before it could answer");
  await user.find(STATUS, "Stop").waitFor({ state: "hidden" });
  await user.command("View: Toggle Panel Visibility");
}

/** The warning needs islpy, and so tells when the server has it. */
async function installTheRest(user) {
  await forbid(user);
  await user.open("prefix.mlir");
  await user.command(INSTALL);
  await user.find(".squiggly-warning").waitFor({ ...DOWNLOAD, state: "attached" });
}

async function refusals(user) {
  await user.open("prefix.mlir");
  await user.goTo(2, 5);
  await user.chooseAction("Why are some passes not offered", "why-not");
  await user.see(".quick-input-list .monaco-list-row", /affine-parallelize.*depends on/s);
  await user.snap("refusals");
}

async function assemblyFollowsASave(user) {
  await user.open("blur.mlir");
  await user.lowerTo("asm");
  await user.seeStage("lower-affine (1 of", "blur.mlir");
  await user.goTo(8, 18);
  const [ir, assembly] = ["llvm-ir.ll", "asm.s"].map((name) => `.monaco-editor[data-uri*="${name}"]`);
  for (const [stage, editor] of [["llvm-ir", ir], ["asm", assembly]]) {
    await user.click(".sidebar .monaco-list-row", stage);
    await user.until(async () => assert.match(String(await user.highlighted(editor)), /add/));
    await user.until(async () => assert.ok((await user.colours(editor)).length > 3));
    await user.snap(stage);
  }
  await user.click(".editor-instance > .monaco-editor .view-line span span", /^addf$/, { clickCount: 2 });
  await user.page.keyboard.insertText("mulf");
  await user.see(".sidebar .message", "has changed");
  await user.save();
  await user.see(`${assembly} .view-line`, "mul");
  await user.seeStage("asm (5 of 5)", "blur.mlir");
}

export default {
  cancelledInstall,
  failedInstall,
  installAndRun,
  largeBuffers,
  stop,
  installTheRest,
  refusals,
  assemblyFollowsASave,
};
