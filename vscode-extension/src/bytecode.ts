import * as path from "node:path";
import * as vscode from "vscode";
import { requireTrust } from "./messages";
import { BYTECODE_SCHEME, type Server } from "./server";

const SUFFIX = ".mlir";

function onDisk(uri: vscode.Uri): vscode.Uri {
  return uri.with({ scheme: "file", path: uri.path.slice(0, -SUFFIX.length) });
}

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions("Bytecode can only be opened and saved here.");
}

/** A `.mlirbc` file is edited as text under a scheme of our own, through the user's opt tool. */
export function serveBytecode(server: Server, onError: (error: unknown) => void): vscode.Disposable {
  const changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  // VS Code buries a file system's reason under its own words.
  let reason: unknown;
  const convert = async (method: string, uri: vscode.Uri) => {
    try {
      requireTrust();
      return (await server.request<{ output: string }>(method, { uri: uri.toString() })).output;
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
    readFile: async (uri) => Buffer.from(await convert("mlir/convertFromBytecode", onDisk(uri))),
    writeFile: async (uri) => {
      const bytecode = Buffer.from(await convert("mlir/convertToBytecode", uri), "base64");
      await vscode.workspace.fs.writeFile(onDisk(uri), bytecode);
    },
    readDirectory: () => [],
    createDirectory: refuse,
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
