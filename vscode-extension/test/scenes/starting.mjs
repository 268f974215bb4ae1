// From a machine with no Python and an untrusted folder, to a running server.
import assert from "node:assert/strict";
import { rename } from "node:fs/promises";
import { join } from "node:path";
import { LENS, STATUS, TOAST } from "../user.mjs";

/** The workspace's settings name a Python too, which must not count yet. */
async function pythonOnPath(user) {
  const add = async (name) => {
    await rename(join(user.workspace, ".spare", name), join(user.workspace, ".path", name));
    await user.click(`${TOAST} .monaco-button`, "Try Again");
  };
  await user.quickOpen("sum.mlir");
  await user.see(TOAST, "needs Python 3.11 or later, and found none");
  await user.snap("no-python");
  await add("python3");
  await user.see(TOAST, "found only 3.9");
  await add("python3.12");
  await user.see(STATUS, "3 dialects");
}

async function untrusted(user) {
  await user.see(STATUS, "Restricted Mode");
  await user.open("sum.mlir");
  await user.see(".squiggly-error");
  await user.goTo(4, 14);
  await user.hover("affine.for");
  assert.equal(await user.find(LENS).count(), 0);
  await user.snap("untrusted");
  await user.quickOpen("packed.mlirbc");
  await user.click(`${TOAST} .monaco-button`, "Manage Trust");
  await user.click(".workspace-trust-editor .monaco-button", /^\s*Trust\s*$/);
  await user.seeNo(STATUS, "Restricted Mode");
  try {
    await user.see(TOAST, "found only 3.8");
  } finally {
    await user.write(".vscode/settings.json", "{}");
  }
}

/** Once the project's dialects are read, the server publishes only after an edit. */
async function ownDialect(user) {
  await user.open("lamp.mlir");
  await user.see(".squiggly-error");
  await user.see(STATUS, "3 dialects, 1 op not checked");
  await user.goTo(2, 7);
  await user.hover("Turns the lamp down");
  await user.snap("dialect");
  await user.write("Lamp.td", (await user.read("Lamp.td")).replace("I32", "F32"));
  await user.seeNo(".squiggly-error");
}

export default { pythonOnPath, untrusted, ownDialect };
