import * as vscode from "vscode";
import { serveBytecode } from "./bytecode";
import type { RunLine } from "./choose";
import { explain, linkCodesToPreviews, openExample } from "./help";
import { report } from "./messages";
import { Offers } from "./offers";
import { Pipeline } from "./pipeline";
import { Preview } from "./preview";
import { Runner, showFaultsInline, type Target } from "./run";
import { Server } from "./server";
import { StatusItem } from "./status";
import { StopButton } from "./stop";

/** For each command that the server puts in a lens, ours, which does the talking to the user. */
const LENS_COMMANDS: Record<string, string | undefined> = {
  "mlirLsp.run": "mlirLsp.runFunction",
  "mlirLsp.runLine": "mlirLsp.showRunLine",
};

let active: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (active = new Server(context));
  const stop = new StopButton();
  const runner = new Runner(server, stop);
  const register = (name: string, handler: (...values: never[]) => unknown) =>
    vscode.commands.registerCommand(name, async (...values: never[]) => {
      try {
        await handler(...values);
      } catch (error) {
        void report(error, server.log);
      }
    });
  const offers = new Offers(register);
  const preview = new Preview(server, offers);
  const pipeline = new Pipeline(server, stop);
  const status = new StatusItem(server);
  const commands: Record<string, (...values: never[]) => unknown> = {
    restart: () => server.restart(),
    showLog: server.log.show.bind(server.log),
    showMenu: () => status.showMenu(),
    openExample: () => openExample(context),
    explain,
    installPackages: () => server.install(),
    runFunction: (target: Target) => runner.run(target),
    stopRunning: () => server.execute("mlirLsp.stop"),
    applyPreview: () => preview.answer(true),
    discardPreview: () => preview.answer(false),
    showPipeline: () => pipeline.choose(),
    showRunLine: (target: RunLine) => pipeline.showRunLine(target),
    showStage: (index: number) => pipeline.show(index),
    nextStage: () => pipeline.step(1),
    previousStage: () => pipeline.step(-1),
    refreshPipeline: () => pipeline.refresh(),
    copyPipelineCommand: () => pipeline.copyCommand(),
  };
  server.middleware.handleDiagnostics = linkCodesToPreviews;
  server.middleware.provideCodeLenses = async (document, token, next) => {
    const lenses = vscode.workspace.isTrusted ? await next(document, token) : [];
    for (const { command } of lenses ?? []) {
      if (command) {
        command.command = LENS_COMMANDS[command.command] ?? command.command;
      }
    }
    return lenses;
  };
  context.subscriptions.push(
    ...[server, stop, runner, offers, preview, pipeline, status, showFaultsInline()],
    serveBytecode(server, (error) => void report(error, server.log)),
    ...Object.entries(commands).map(([name, handler]) => register(`mlirLsp.${name}`, handler)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => server.followSettings(change)),
  );
  warnOfSecondServer(context);
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await active?.stop();
}

function warnOfSecondServer(context: vscode.ExtensionContext): void {
  const isServing =
    vscode.extensions.getExtension("llvm-vs-code-extensions.vscode-mlir") &&
    vscode.workspace.getConfiguration("mlir").get("server_path");
  if (isServing && !context.globalState.get("warnedOfSecondServer")) {
    void context.globalState.update("warnedOfSecondServer", true);
    void vscode.window.showInformationMessage(
      "The official MLIR extension runs a server too, so errors may show twice. Clear mlir.server_path to stop that.",
    );
  }
}
