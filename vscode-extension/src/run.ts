import * as vscode from "vscode";
import { asPlainText, report, requireTrust } from "./messages";
import type { Server } from "./server";
import type { StopButton } from "./stop";

/** What a Run lens carries. */
export interface Target {
  uri: string;
  function: string;
  parameters: { name: string; type: string }[];
}

interface Outcome {
  status: string;
  missingPackage?: string | null;
  summary: string;
  shortened?: boolean;
}

function promptFor(type: string): string {
  if (!/^(memref|tensor|vector)</.test(type)) {
    return "A number";
  }
  return `A JSON list${/[?*]x/.test(type) ? "" : ", one number to fill it with,"} or the path of a .npy file`;
}

export class Runner implements vscode.Disposable {
  private readonly output = vscode.window.createOutputChannel("mlir-lsp: Run");
  private readonly lastAnswers = new Map<string, string>();
  private atLineStart = true;

  constructor(
    private readonly server: Server,
    private readonly stop: StopButton,
  ) {
    server.listen("mlirLsp/runOutput", ({ text }: { text: string }) => {
      this.write(text);
    });
  }

  async run(target: Target): Promise<void> {
    requireTrust();
    const values = await this.askForArguments(target);
    if (values && (await this.server.offerInstall(await this.runWith(target, values)))) {
      await this.runWith(target, values);
    }
  }

  dispose(): void {
    this.output.dispose();
  }

  private async runWith(target: Target, values: string[], saveIn?: string): Promise<Outcome> {
    const source = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === target.uri);
    const version = source?.version;
    this.output.show(true);
    this.writeLine(`> @${target.function}(${values.join(", ")})`);
    const checks = vscode.workspace.getConfiguration("mlirLsp").get("run.checks", true);
    const asked = { ...target, arguments: values, checks, showBuffers: !saveIn, saveIn };
    const outcome = await this.stop.during(this.server.execute<Outcome>("mlirLsp.run", asked));
    this.writeLine(`${outcome.summary}\n`);
    if (outcome.shortened) {
      const isCurrent = () => source?.version === version && !source?.isClosed;
      this.offerToSave(target, values, isCurrent).catch((error: unknown) => report(error, this.server.log));
    }
    return outcome;
  }

  /** The values ended with the program's process, so saving them takes another run. */
  private async offerToSave(target: Target, values: string[], isCurrent: () => boolean): Promise<void> {
    const offer = `Large buffers of @${target.function} were shortened. Run it again, and save them as .npy files?`;
    if (!(await vscode.window.showInformationMessage(asPlainText(offer), "Save…"))) {
      return;
    }
    const source = vscode.Uri.parse(target.uri);
    const folders = await vscode.window.showOpenDialog({
      title: "Save the buffers in a new folder in",
      openLabel: "Save Here",
      canSelectFiles: false,
      canSelectFolders: true,
      defaultUri: source.scheme === "file" ? vscode.Uri.joinPath(source, "..") : undefined,
    });
    if (!folders?.[0]) {
      return;
    }
    if (!isCurrent()) {
      throw new Error(`The file has changed since that run. Run @${target.function} again.`);
    }
    if (await this.server.offerInstall(await this.runWith(target, values, folders[0].fsPath))) {
      await this.runWith(target, values, folders[0].fsPath);
    }
  }

  private write(text: string): void {
    this.output.append(text);
    this.atLineStart = text.endsWith("\n");
  }

  private writeLine(line: string): void {
    this.write(`${this.atLineStart ? "" : "\n"}${line}\n`);
  }

  /** Undefined if the user backs out. */
  private async askForArguments(target: Target): Promise<string[] | undefined> {
    const values: string[] = [];
    for (const { name, type } of target.parameters) {
      const key = JSON.stringify([target.uri, target.function, name, type]);
      const answer = await vscode.window.showInputBox({
        title: `Run @${target.function}: ${name} : ${type}`,
        prompt: promptFor(type),
        validateInput: (text) => (text.trim() ? undefined : promptFor(type)),
        value: this.lastAnswers.get(key),
        ignoreFocusOut: true,
      });
      if (answer === undefined) {
        return undefined;
      }
      this.lastAnswers.set(key, answer);
      // A list or a path may be quoted, as it would be in a shell.
      values.push(answer.trim().replace(/^(["'])(.*)\1$/, "$2"));
    }
    return values;
  }
}

/** Writes each fault at the end of its line, for as long as the server reports it. */
export function showFaultsInline(): vscode.Disposable {
  const color = new vscode.ThemeColor("editorError.foreground");
  const style = vscode.window.createTextEditorDecorationType({ after: { color, margin: "0 0 0 2em" } });
  const update = () => {
    for (const editor of vscode.window.visibleTextEditors) {
      const faults = vscode.languages
        .getDiagnostics(editor.document.uri)
        .filter(({ code }) => (typeof code === "object" ? code.value : code) === "run-failed")
        .map(({ range, message }) => {
          const end = editor.document.validatePosition(range.start.with({ character: Number.MAX_SAFE_INTEGER }));
          return { range: new vscode.Range(end, end), renderOptions: { after: { contentText: message } } };
        });
      editor.setDecorations(style, faults);
    }
  };
  return vscode.Disposable.from(
    style,
    vscode.languages.onDidChangeDiagnostics(update),
    vscode.window.onDidChangeVisibleTextEditors(update),
  );
}
