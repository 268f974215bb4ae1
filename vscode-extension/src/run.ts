import * as vscode from "vscode";
import type { ExecuteCommandSignature } from "vscode-languageclient/node";

export const RUN = "mlirLsp.run";

/** What a Run lens carries. */
export interface Target {
  uri: string;
  function: string;
  parameters: { name: string; type: string }[];
}

interface Outcome {
  status: string;
  summary: string;
}

export class Runner implements vscode.Disposable {
  private readonly output = vscode.window.createOutputChannel("mlir-lsp: Run");
  private readonly lastAnswers = new Map<string, string>();
  private atLineStart = true;

  write(text: string): void {
    this.output.append(text);
    this.atLineStart = text.endsWith("\n");
  }

  async run(target: Target, send: ExecuteCommandSignature): Promise<void> {
    if (!vscode.workspace.isTrusted) {
      void vscode.window.showWarningMessage("Trust this workspace to run its code.");
      return;
    }
    const values = await this.askForArguments(target);
    if (!values) {
      return;
    }
    this.output.show(true);
    this.writeLine(`> @${target.function}(${values.join(", ")})`);
    const checks = vscode.workspace.getConfiguration("mlirLsp").get("run.checks", true);
    const outcome = (await send(RUN, [{ ...target, arguments: values, checks }])) as Outcome | undefined;
    this.writeLine(`${outcome?.summary ?? "Stopped."}\n`);
  }

  dispose(): void {
    this.output.dispose();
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
        prompt: "A number, a JSON list, or the path of a .npy file",
        value: this.lastAnswers.get(key),
        ignoreFocusOut: true,
      });
      if (answer === undefined) {
        return undefined;
      }
      this.lastAnswers.set(key, answer);
      values.push(answer);
    }
    return values;
  }
}
