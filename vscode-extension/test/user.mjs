// What a user can do in code-server's window.
import { readFile } from "node:fs/promises";
import { join } from "node:path";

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

  /** VS Code drops a menu or a hover when news from the server arrives, so the user asks again. */
  async insist(ask, selector, hasText) {
    for (let tries = 1; ; tries++) {
      await ask();
      try {
        return await this.find(selector, hasText).waitFor({ timeout: 2000 * tries });
      } catch (error) {
        if (tries === 7) {
          throw error;
        }
        await this.press("Escape");
      }
    }
  }

  async pick(text, row = text, key = "Control+p") {
    const ask = async () => {
      await this.press(...(key ? [key] : []));
      await this.find(".quick-input-box input").fill(text);
    };
    const focused = ".quick-input-list .monaco-list-row.focused";
    await (key ? this.insist(ask, focused, row) : ask().then(() => this.see(focused, row)));
    await this.press("Enter");
  }

  command(title) {
    return this.pick(`>${title}`, title);
  }

  async open(name) {
    await this.pick(name);
    await this.see(".editor-group-container.active .tab.active", name);
    await this.see(`.editor-group-container.active .monaco-editor[data-uri*="${name}"] .view-line`);
  }

  /** Work that is still under way may open one again, so this goes on until none comes back. */
  async closeEditors() {
    for (let tries = 0; tries < 10; tries++) {
      await this.press("Escape");
      if (await this.find(".tab.dirty").count()) {
        await this.command("File: Revert File");
      }
      await this.command("View: Close All Editors");
      await this.page.waitForTimeout(300 * (tries + 1));
      if (!(await this.find(".tabs-container .tab").count())) {
        return;
      }
    }
    throw new Error("the editors would not close");
  }

  async goTo(line, column) {
    await this.pick(`:${line}:${column}`, `line ${line}`);
    await this.see(".statusbar-item", `Ln ${line}, Col ${column}`);
  }

  async answer(title, text) {
    await this.find(".quick-input-title", title).waitFor();
    await this.find(".quick-input-box input").fill(text);
    await this.press("Enter");
  }

  /** By keys, as the menu intercepts clicks. */
  async chooseAction(title, picture) {
    const rows = ".action-widget .monaco-list-row";
    await this.insist(() => this.press("Control+."), rows, title);
    for (let count = 0; count < 30 && !(await this.find(`${rows}.focused`, title).count()); count++) {
      await this.press("ArrowDown");
    }
    await this.snap(picture);
    await this.press("Enter");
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
