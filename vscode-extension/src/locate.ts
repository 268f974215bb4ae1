import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

const WINDOWS = process.platform === "win32";

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function within(folders: string[], name: string): string[] {
  const file = WINDOWS && !path.extname(name) ? `${name}.exe` : name;
  // A relative entry of PATH would mean the workspace.
  return folders.filter((folder) => path.isAbsolute(folder)).map((folder) => path.join(folder, file));
}

/** The server's path. Nothing inside a workspace is a candidate until the user trusts it. */
export function findServer(): string {
  const roots = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []).map((f) => f.uri.fsPath) : [];
  const searchPath = (process.env.PATH ?? "").split(path.delimiter);
  // VS Code leaves an untrusted workspace's value out, as package.json asks.
  const setting = vscode.workspace.getConfiguration("mlirLsp").get("serverPath", "").trim();
  if (setting) {
    const named = setting.replace(/^~(?=[/\\])/, homedir);
    const candidates = [
      ...(path.isAbsolute(named) ? [named] : []),
      ...(path.basename(named) === named ? within(searchPath, named) : []),
      ...roots.map((root) => path.resolve(root, named.split("${workspaceFolder}").join(root))),
    ];
    const found = candidates.find(isProgram);
    if (!found) {
      throw new Error("The setting mlirLsp.serverPath names no program that can be run. Correct it, or clear it.");
    }
    return found;
  }
  const scripts = WINDOWS ? "Scripts" : "bin";
  const environments = roots.flatMap((root) => [".venv", "venv"].map((name) => path.join(root, name, scripts)));
  const found = within([...environments, ...searchPath], "mlir-lsp").find(isProgram);
  if (!found) {
    throw new Error(
      "The mlir-lsp program was not found. Run 'pip install .' in a checkout of mlir-lsp, with Python 3.11 or later, " +
        "so that it is in this workspace's .venv or on PATH; or set mlirLsp.serverPath.",
    );
  }
  return found;
}
