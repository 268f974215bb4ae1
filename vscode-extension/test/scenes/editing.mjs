import assert from "node:assert/strict";
import { LENS, STATUS } from "../user.mjs";

async function walkthrough(user) {
  await user.command("Welcome: Open Walkthrough");
  await user.find('.quick-input-box input[placeholder*="walkthrough"]').waitFor();
  await user.pick("Get started with mlir-lsp");
  await user.click(".getting-started-step .monaco-button", "Open an Example");
  await user.see(".squiggly-error");
  await user.snap("walkthrough");
  await user.press("Control+Shift+m");
  await user.click(".markers-panel a.monaco-link", "undefined-value");
  // Until it has loaded, the page takes the focus and passes on no keys.
  await user.until(async () => {
    const headings = user.page.frames().map((frame) => frame.locator("h1", { hasText: "undefined-value" }).count());
    assert.ok((await Promise.all(headings)).includes(1));
  });
  await user.click(".tab.dirty");
  await user.command("View: Toggle Panel Visibility");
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
  await user.hover("In generic form");
  await user.snap("hover");
  await user.goTo(3, 5);
  await user.insist(() => user.press("F2"), ".rename-box input:focus");
  await user.find(".rename-box input").fill("%start");
  await user.press("Enter");
  await user.see(".view-line", "%start");
  await user.save();
  assert.match(await user.read("sum.mlir"), /%start = arith.constant.*%acc = %start/s);
}

/** Most lines end in a type, and so with the list of completions open. */
async function enterAfterAType(user) {
  await user.open("pick.mlir");
  await user.goTo(3, 1);
  await user.press("End", "Enter");
  await user.page.keyboard.insertText("%y = arith.negf %x : ");
  await user.page.keyboard.type("f32");
  await user.find(".suggest-widget.visible .monaco-list-row.focused", "f32").waitFor();
  await user.press("Enter");
  await user.see(STATUS, "Ln 5, Col 3");
}

async function markdown(user) {
  await user.quickOpen("notes.md");
  await user.see(".view-line span span", /^addf$/);
  assert.equal(await user.find(".view-line span span", /^mulf$/).count(), 0);
}

export default { walkthrough, quickFix, hoverAndRename, enterAfterAType, markdown };
