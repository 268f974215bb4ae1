import * as vscode from "vscode";
import { counted } from "./messages";
import { isServed, type Server } from "./server";

interface Status {
  uri: string;
  dialects: { name: string; origin: "bundled" | "project" | "unknown"; ops: number; unchecked: number }[];
  partlyChecked: number;
  missingPackages: string[];
}

const ORIGINS = { bundled: "", project: ", from this project", unknown: ", no definition found" };

function describe({ dialects, partlyChecked, missingPackages }: Status): string {
  const lines = dialects.map(({ name, origin, ops, unchecked }) => {
    return `${name}: ${counted(ops, "op")}${unchecked ? ` (${String(unchecked)} not checked)` : ""}${ORIGINS[origin]}`;
  });
  if (partlyChecked) {
    lines.push(`${counted(partlyChecked, "op")} checked only in part`);
  }
  if (missingPackages.length) {
    lines.push(`Not installed: ${missingPackages.join(", ")}`);
  }
  return lines.join("\n");
}

/** The status bar's account of the active file, and the menu behind it. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("mlirLsp.status", vscode.StatusBarAlignment.Right, 101);
  private readonly statuses = new Map<string, Status>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    Object.assign(this.item, { name: "mlir-lsp", command: "mlirLsp.showMenu" });
    const update = () => {
      this.update();
    };
    server.listen("mlirLsp/status", (status: Status) => {
      this.statuses.set(vscode.Uri.parse(status.uri).toString(), status);
      update();
    });
    this.subscriptions = vscode.Disposable.from(
      this.item,
      server.onDidChangeState(update),
      vscode.window.onDidChangeActiveTextEditor(update),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.statuses.delete(uri.toString())),
    );
  }

  async showMenu(): Promise<void> {
    const install = { label: "$(cloud-download) Install llvmlite, NumPy and islpy", run: ["mlirLsp.installPackages"] };
    const picked = await vscode.window.showQuickPick([
      ...(vscode.workspace.isTrusted ? [{ label: "$(layers) Lower to…", run: ["mlirLsp.showPipeline"] }] : []),
      ...(this.server.canInstall ? [install] : []),
      { label: "$(debug-restart) Restart the server", run: ["mlirLsp.restart"] },
      { label: "$(output) Show the log", run: ["mlirLsp.showLog"] },
      { label: "$(gear) Settings", run: ["workbench.action.openSettings", "mlirLsp"] },
    ]);
    const [command, ...values] = picked?.run ?? [];
    if (command) {
      await vscode.commands.executeCommand(command, ...values);
    }
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private update(): void {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !isServed(document)) {
      this.item.hide();
      return;
    }
    const status = this.statuses.get(document.uri.toString());
    if (this.server.state === "stopped") {
      Object.assign(this.item, { text: "$(error) mlir-lsp", tooltip: "The server is not running" });
    } else if (this.server.state === "starting" || !status) {
      Object.assign(this.item, { text: "$(loading~spin) mlir-lsp", tooltip: "Checking" });
    } else {
      const unchecked = status.dialects.reduce((sum, dialect) => sum + dialect.unchecked, 0);
      const found = `mlir-lsp: ${counted(status.dialects.length, "dialect")}`;
      this.item.text = unchecked ? `${found}, ${counted(unchecked, "op")} not checked` : found;
      this.item.tooltip = describe(status);
    }
    this.item.show();
  }
}
