import * as path from "node:path";
import * as vscode from "vscode";
import { requireTrust } from "./messages";
import { BYTECODE_SCHEME, type Server } from "./server";

const BYTECODE = ".mlirbc";
const SUFFIX = ".mlir";

/** Our scheme mirrors the disk, so that Save As can list folders and write plain text too. */
function onDisk(uri: vscode.Uri): vscode.Uri {
  const hasSuffix = uri.path.endsWith(BYTECODE + SUFFIX);
  return uri.with({ scheme: "file", path: hasSuffix ? uri.path.slice(0, -SUFFIX.length) : uri.path });
}

/** Save As makes an empty file, opens it, and only then saves the text. */
async function isNew(file: vscode.Uri): Promise<boolean> {
  try {
    return (await vscode.workspace.fs.stat(file)).size === 0;
  } catch {
    return true;
  }
}

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions("Bytecode can only be opened and saved here.");
}

/** A `.mlirbc` file is edited as text under a scheme of our own, through the user's opt tool. */
export function serveBytecode(server: Server, onError: (error: unknown) => void): vscode.Disposable {
  const changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  // VS Code buries a file system's reason under its own words.
  let reason: unknown;
  const convert = async (method: string, uri: vscode.Uri, text?: string) => {
    try {
      requireTrust();
      return (await server.request<{ output: string }>(method, { uri: uri.toString(), text })).output;
    } catch (error) {
      reason = error;
      throw error;
    }
  };
  const handOver = async (uri: vscode.Uri, panel: vscode.WebviewPanel) => {
    reason = undefined;
    try {
      const { viewColumn } = panel;
      const document = await vscode.workspace.openTextDocument(asText(uri));
      await vscode.window.showTextDocument(document, { viewColumn, preview: false });
    } catch (error) {
      onError(reason ?? error);
    }
    panel.dispose();
  };
  const files: vscode.FileSystemProvider = {
    onDidChangeFile: changes.event,
    watch: (uri) => {
      const file = onDisk(uri);
      const folder = file.with({ path: path.posix.dirname(file.path) });
      const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folder, "*.mlirbc"));
      const tell = (changed: vscode.Uri) => {
        changes.fire([{ type: vscode.FileChangeType.Changed, uri: asText(changed) }]);
      };
      return vscode.Disposable.from(watcher.onDidChange(tell), watcher.onDidCreate(tell), watcher);
    },
    stat: (uri) => vscode.workspace.fs.stat(onDisk(uri)),
    readFile: async (uri) => {
      const file = onDisk(uri);
      if (!file.path.endsWith(BYTECODE) || (await isNew(file))) {
        return vscode.workspace.fs.readFile(file);
      }
      return Buffer.from(await convert("mlir/convertFromBytecode", file));
    },
    writeFile: async (uri, content) => {
      const file = onDisk(uri);
      const isFresh = await isNew(file);
      if (!file.path.endsWith(BYTECODE) || (isFresh && content.length === 0)) {
        return vscode.workspace.fs.writeFile(file, content);
      }
      // A copy gets the bytecode version of the file that it is a copy of.
      const original = (isFresh && vscode.window.activeTextEditor?.document.uri) || uri;
      const bytecode = await convert("mlir/convertToBytecode", original, new TextDecoder().decode(content));
      return vscode.workspace.fs.writeFile(file, Buffer.from(bytecode, "base64"));
    },
    readDirectory: (uri) => vscode.workspace.fs.readDirectory(onDisk(uri)),
    createDirectory: (uri) => vscode.workspace.fs.createDirectory(onDisk(uri)),
    delete: refuse,
    rename: refuse,
  };
  // A custom editor is the only way to hear that a binary file was opened. It hands over to a text editor.
  const opener: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    resolveCustomEditor: ({ uri }, panel) => {
      void handOver(uri, panel);
    },
  };
  const isCaseSensitive = process.platform === "linux";
  return vscode.Disposable.from(
    changes,
    vscode.workspace.registerFileSystemProvider(BYTECODE_SCHEME, files, { isCaseSensitive }),
    vscode.window.registerCustomEditorProvider("mlirLsp.bytecode", opener),
  );
}

function asText(uri: vscode.Uri): vscode.Uri {
  return uri.with({ scheme: BYTECODE_SCHEME, path: uri.path + SUFFIX });
}
