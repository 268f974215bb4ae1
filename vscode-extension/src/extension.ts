import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { findServer } from "./locate";
import { RUN, Runner, type Target } from "./run";

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const runner = new Runner();
  const log = vscode.window.createOutputChannel("mlir-lsp", { log: true });
  // One after another, so that two servers never run at once.
  let latest = Promise.resolve();
  const restart = () => (latest = latest.then(() => start(runner, log)).catch(offerHelp));
  context.subscriptions.push(
    runner,
    log,
    vscode.commands.registerCommand("mlirLsp.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("mlirLsp.serverPath")) {
        await restart();
      }
    }),
  );
  warnOfSecondServer(context);
  await restart();
}

export async function deactivate(): Promise<void> {
  const stopping = client;
  client = undefined;
  // A server that has died, or never started, cannot be stopped.
  await stopping?.dispose().catch(() => undefined);
}

async function start(runner: Runner, log: vscode.LogOutputChannel): Promise<void> {
  await deactivate();
  client = new LanguageClient(
    "mlirLsp",
    "mlir-lsp",
    { command: findServer(), args: ["--stdio"] },
    {
      documentSelector: [{ language: "mlir" }],
      outputChannel: log,
      initializationOptions: { runOutput: true },
      middleware: {
        executeCommand: (command, args, next): unknown =>
          command === RUN ? runner.run(args[0] as Target, next) : next(command, args),
      },
    },
  );
  client.onNotification("mlirLsp/runOutput", ({ text }: { text: string }) => {
    runner.write(text);
  });
  await client.start();
}

function offerHelp(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  void vscode.window.showErrorMessage(message, "Open Settings", "Try Again").then(async (choice) => {
    if (choice === "Open Settings") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "mlirLsp.serverPath");
    } else if (choice) {
      await vscode.commands.executeCommand("mlirLsp.restart");
    }
  });
}

function warnOfSecondServer(context: vscode.ExtensionContext): void {
  const isServing =
    vscode.extensions.getExtension("llvm-vs-code-extensions.vscode-mlir") &&
    vscode.workspace.getConfiguration("mlir").get("server_path");
  if (isServing && !context.globalState.get("warnedOfSecondServer")) {
    void context.globalState.update("warnedOfSecondServer", true);
    void vscode.window.showInformationMessage(
      "The official MLIR extension has a server too, so each error may show twice. Clear mlir.server_path to stop that.",
    );
  }
}
