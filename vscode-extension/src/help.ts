import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient/node";

export async function openExample(context: vscode.ExtensionContext): Promise<void> {
  const file = vscode.Uri.joinPath(context.extensionUri, "walkthrough", "example.mlir");
  const content = new TextDecoder().decode(await vscode.workspace.fs.readFile(file));
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: "mlir", content }));
}

export function explain(page: string): Thenable<unknown> {
  return vscode.commands.executeCommand("markdown.showPreviewToSide", vscode.Uri.file(page));
}

/** A code links to its page's file, which would open as Markdown source, ready to be edited. */
export const linkCodesToPreviews: lsp.Middleware["handleDiagnostics"] = (uri, diagnostics, next) => {
  for (const { code } of diagnostics) {
    if (typeof code === "object" && code.target.scheme === "file") {
      const query = JSON.stringify([code.target.fsPath]);
      code.target = vscode.Uri.from({ scheme: "command", path: "mlirLsp.explain", query });
    }
  }
  next(uri, diagnostics);
};
