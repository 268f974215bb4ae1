import { execFile } from "node:child_process";
import { accessSync, constants, lstatSync, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { Remediable, settingRemedy } from "./messages";

const WINDOWS = process.platform === "win32";
const VERSIONED = ["python3.14", "python3.13", "python3.12", "python3.11"];
const PYTHONS = ["python3", "python", ...(WINDOWS ? ["py"] : []), ...VERSIONED];
const PROBE = "import json, sys; print(json.dumps([sys.executable, *sys.version_info[:2]]))";
const OLDEST_MINOR = 11;

export interface Python {
  program: string;
  version: string;
}

function isProgram(file: string): boolean {
  try {
    if (WINDOWS) {
      // The Store's Python is an alias, which only lstat can look at.
      return !lstatSync(file).isDirectory();
    }
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function withSuffix(file: string): string {
  return WINDOWS && !/\.exe$/i.test(file) ? `${file}.exe` : file;
}

export function programIn(environment: string, name: string): string {
  return path.join(environment, WINDOWS ? "Scripts" : "bin", withSuffix(name));
}

function onPath(name: string): string[] {
  const entries = (process.env.PATH ?? "").split(path.delimiter);
  const folders = WINDOWS ? entries.map((entry) => entry.replaceAll('"', "")) : entries;
  // A relative entry of PATH would mean the workspace.
  return folders.filter((folder) => path.isAbsolute(folder)).map((folder) => path.join(folder, withSuffix(name)));
}

/** Nothing inside a workspace is a candidate until the user trusts it. */
function trustedRoots(): string[] {
  return vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []).map((root) => root.uri.fsPath) : [];
}

/** What a setting names, or else what the workspace's environment and PATH have, best first. */
function candidates(key: string, names: string[]): string[] {
  const roots = trustedRoots();
  // VS Code leaves an untrusted workspace's value out, as package.json asks.
  const setting = vscode.workspace.getConfiguration().get(key, "").trim();
  if (!setting) {
    const environments = roots.flatMap((root) => [".venv", "venv"].map((name) => path.join(root, name)));
    const local = environments.flatMap((environment) => names.map((name) => programIn(environment, name)));
    return [...local, ...names.flatMap(onPath)].filter(isProgram);
  }
  const named = setting.replace(/^~(?=[/\\])/, homedir);
  const found = [
    ...(path.isAbsolute(named) ? [named] : []),
    ...(path.basename(named) === named ? onPath(named) : []),
    ...roots.map((root) => path.resolve(root, named.split("${workspaceFolder}").join(root))),
  ]
    .map(withSuffix)
    .find(isProgram);
  if (!found) {
    const message = `The setting ${key} names no program that can be run. Correct it, or clear it.`;
    throw new Remediable(message, settingRemedy(key));
  }
  return [found];
}

/** An mlir-lsp that the user has installed. */
export function findServer(): string | undefined {
  return candidates("mlirLsp.serverPath", ["mlir-lsp"])[0];
}

/** To run the bundled server with. */
export async function findPython(): Promise<Python> {
  const key = "mlirLsp.pythonPath";
  let tooOld = "";
  for (const candidate of candidates(key, PYTHONS)) {
    try {
      // Not in the workspace, whose files could steer a version manager's shim.
      const options = { cwd: homedir(), timeout: 30_000, windowsHide: true };
      const { stdout } = await promisify(execFile)(candidate, ["-I", "-c", PROBE], options);
      const [program, major, minor] = JSON.parse(stdout) as [string, number, number];
      const version = [major, minor].join(".");
      if (major === 3 && minor >= OLDEST_MINOR) {
        return { program, version };
      }
      tooOld ||= version;
    } catch {
      // A shim with no Python behind it, or Python 2.
    }
  }
  throw new Remediable(
    `mlir-lsp needs Python 3.11 or later, and found ${tooOld ? `only ${tooOld}` : "none"}. ` +
      `Install it from python.org or with your package manager, or set ${key}.`,
    settingRemedy(key),
  );
}
