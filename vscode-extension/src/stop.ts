import * as vscode from "vscode";

/** Stop, in the status bar and the title bar, for as long as a run or a lowering goes on. */
export class StopButton implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("mlirLsp.stop", vscode.StatusBarAlignment.Left);
  private jobs = 0;

  constructor() {
    Object.assign(this.item, { name: "mlir-lsp: Stop", text: "$(debug-stop) Stop", command: "mlirLsp.stopRunning" });
    this.item.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
  }

  async during<Result>(job: Promise<Result>): Promise<Result> {
    this.count(1);
    try {
      return await job;
    } finally {
      this.count(-1);
    }
  }

  dispose(): void {
    this.item.dispose();
  }

  private count(change: number): void {
    this.jobs += change;
    this.item[this.jobs ? "show" : "hide"]();
    void vscode.commands.executeCommand("setContext", "mlirLsp.isRunning", this.jobs > 0);
  }
}
