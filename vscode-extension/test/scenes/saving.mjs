import assert from "node:assert/strict";
import { join } from "node:path";

async function saveAs(user, name) {
  await user.command("File: Save As...");
  await user.find(".quick-input-title", "Save As").waitFor();
  await user.see(".quick-input-list .monaco-list-row", "..");
  await user.answer("Save As", join(user.workspace, name));
}

async function bytecodeSavedAs(user) {
  await user.quickOpen("old.mlirbc");
  await user.see(".view-line", "arith.addi");
  await saveAs(user, "copy.mlirbc");
  await user.until(async () => assert.match(await user.read("copy.mlirbc"), /addi/));
  // The magic number and the version.
  assert.equal((await user.read("copy.mlirbc")).slice(0, 5), (await user.read("old.mlirbc")).slice(0, 5));
  await user.seeActive("copy.mlirbc");
  await user.see(".view-line", "arith.addi");
  await user.snap("bytecode-saved-as");
  await saveAs(user, "text.mlir");
  await user.until(async () => assert.match(await user.read("text.mlir"), /= arith\.addi/));
}

export default { bytecodeSavedAs };
