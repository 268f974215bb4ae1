import * as vscode from "vscode";

/** Many more than a menu has, so that one still works after later lists have been made. */
const SLOTS = 512;

/**
 * Code actions that call a function of ours.
 *
 * VS Code forgets a command's arguments when it next asks for actions, which it may do while their menu is open.
 * So each action has a command of its own, with no arguments.
 */
export class Offers implements vscode.Disposable {
  private readonly work: (() => unknown)[] = [];
  private readonly commands: vscode.Disposable[] = [];
  private made = 0;

  constructor(private readonly register: (name: string, handler: () => unknown) => vscode.Disposable) {}

  action(title: string, work: () => unknown): vscode.CodeAction {
    const slot = this.made++ % SLOTS;
    const command = `mlirLsp.offer${String(slot)}`;
    this.work[slot] = work;
    this.commands[slot] ??= this.register(command, () => this.work[slot]?.());
    const action = new vscode.CodeAction(title, vscode.CodeActionKind.RefactorRewrite);
    action.command = { title, command };
    return action;
  }

  dispose(): void {
    vscode.Disposable.from(...this.commands).dispose();
  }
}
