// What a user can do in code-server's window.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

export const LENS = ".codelens-decoration a";
export const OUTPUT = ".output-view .view-line";
export const STAGE = ".monaco-diff-editor .editor.modified";
export const STATUS = ".statusbar-item";
export const TOAST = ".notification-toast";

const ACTIVE = ".editor-group-container.active";
const INPUT = ".quick-input-box input";

export class User {
  constructor(page, workspace, screenshots) {
    Object.assign(this, { page, workspace, screenshots });
  }

  find(selector, hasText) {
    return this.page.locator(selector, { hasText }).first();
  }

  see(selector, hasText) {
    return this.find(selector, hasText).waitFor({ state: "attached" });
  }

  seeNo(selector, hasText) {
    return this.find(selector, hasText).waitFor({ state: "detached" });
  }

  snap(name) {
    return this.page.screenshot({ path: join(this.screenshots, `${name}.png`), animations: "disabled" });
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
    }
  }

  /** A mouse that is left on something raises a tooltip, which takes the next click or Escape. */
  async click(selector, hasText, options) {
    await this.find(selector, hasText).click(options);
    await this.page.mouse.move(700, 2);
  }

  /** VS Code closes a menu or a hover whenever the server publishes, so the user asks again. */
  async insist(ask, selector, hasText) {
    for (let tries = 1; ; tries++) {
      await ask();
      try {
        return await this.find(selector, hasText).waitFor({ timeout: 3000 * tries });
      } catch (error) {
        if (tries === 5) {
          throw error;
        }
        await this.press("Escape");
      }
    }
  }

  /** From a list that is open. */
  async pick(text, row = text) {
    await this.find(INPUT).fill(text);
    await this.find(".quick-input-list .monaco-list-row.focused", row).waitFor();
    await this.find(INPUT).press("Enter");
  }

  /** Control+P in a list that is still open would move its selection instead. */
  async quickOpen(text, row = text) {
    await this.find(INPUT).waitFor({ state: "hidden" });
    await this.press("Control+p");
    await this.pick(text, row);
  }

  command(title) {
    return this.quickOpen(`>${title}`, title);
  }

  /** Waits until the server has said all that it has to say of the file. */
  async open(name) {
    await this.quickOpen(name);
    await this.seeActive(name);
    await this.see(`${ACTIVE} .monaco-editor.focused[data-uri*="${name}"] .view-line`);
    await this.find(STATUS, /mlir-lsp: \d/).waitFor();
  }

  seeActive(name) {
    return this.see(`${ACTIVE} .tab.active`, name);
  }

  async tidy() {
    await this.press("Escape", "Escape");
    if (await this.find(".tab.dirty").count()) {
      await this.click(".tab.dirty");
      await this.command("View: Revert and Close Editor");
      await this.seeNo(".tab.dirty");
    }
    await this.command("View: Close All Editors");
    await this.seeNo(".tabs-container .tab");
    await this.command("Notifications: Clear All Notifications");
    await this.seeNo(TOAST);
  }

  async goTo(line, column) {
    await this.quickOpen(`:${line}:${column}`, `line ${line}`);
    await this.see(STATUS, `Ln ${line}, Col ${column}`);
  }

  async answer(title, text) {
    await this.find(".quick-input-title", title).waitFor();
    await this.find(INPUT).fill(text);
    await this.find(INPUT).press("Enter");
  }

  /** By keys, as the menu intercepts clicks; but not by Control+., which in a menu that came late accepts an item. */
  async chooseAction(title, picture, open = () => this.command("Quick Fix...")) {
    const rows = ".action-widget .monaco-list-row";
    await this.insist(open, rows, title);
    for (let count = 0; count < 30 && !(await this.find(`${rows}.focused`, title).count()); count++) {
      await this.press("ArrowDown");
    }
    await this.snap(picture);
    await this.press("Enter");
  }

  /** A level, a RUN line, or with `passes` those. */
  async lowerTo(goal, passes) {
    await this.command("mlir-lsp: Lower to");
    await this.find(".quick-input-title", "Lower to").waitFor();
    await this.pick(goal);
    if (passes) {
      await this.find(".quick-input-title", "Passes").waitFor();
      await this.find(INPUT).press("Enter");
      await this.answer("Order and options", passes);
    }
  }

  /** The last things that the pipeline view does are to select the stage, and to hand the focus back. */
  async seeStage(title, source) {
    await this.see(".tab", title);
    await this.see(".sidebar .monaco-list-row.selected", title.replace(/ \(.*/, ""));
    await this.see(`${ACTIVE} .monaco-editor.focused[data-uri*="${source}"]`);
  }

  hover(text) {
    return this.insist(() => this.press("Control+k", "Control+i"), ".monaco-hover:visible", text);
  }

  async save() {
    await this.see(".tab.dirty");
    await this.press("Control+s");
    await this.seeNo(".tab.dirty");
  }

  read(name) {
    return readFile(join(this.workspace, name), "utf8");
  }

  write(name, text) {
    return writeFile(join(this.workspace, name), text);
  }

  /** The colours that an editor's words have. */
  colours(editor) {
    return this.find(editor).evaluate((root) => {
      const words = [...root.querySelectorAll(".view-line span span")];
      return [...new Set(words.map((word) => root.ownerDocument.defaultView.getComputedStyle(word).color))];
    });
  }

  /** The text of the lines, in an editor, that the pipeline view has highlighted. */
  highlighted(editor) {
    return this.find(editor).evaluate((root) => {
      const marks = [...root.querySelectorAll('.view-overlays [class*="TextEditorDecorationType"]')];
      const tops = marks.map((mark) => mark.parentElement.style.top);
      const lines = [...root.querySelectorAll(".lines-content > .view-lines > .view-line")];
      return lines.filter((line) => tops.includes(line.style.top)).map((line) => line.textContent.replace(/\s/g, " "));
    });
  }

  /** What is drawn after the text of a line. */
  writtenAfter(text) {
    return this.find(".editor-instance .view-line", text).evaluate((line) => {
      const drawn = (span) => line.ownerDocument.defaultView.getComputedStyle(span, "::after").content;
      return [...line.querySelectorAll("span")].map(drawn).join();
    });
  }

  async until(check) {
    for (let tries = 0; ; tries++) {
      try {
        return await check();
      } catch (error) {
        if (tries === 200) {
          throw error;
        }
        await this.page.waitForTimeout(200);
      }
    }
  }
}
