import * as path from "node:path";
import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient/node";
import { type Choices, chooseGoal } from "./choose";
import { Origins, type Stage } from "./origins";
import { isServed, messageOf, missingPackage, requireTrust, type Server } from "./server";
import { Views } from "./views";

interface Lowered {
  version: number;
  ok: boolean;
  steps: Omit<Stage, "uri">[];
  command: string;
  omitted: string[];
  diagnostics: { severity: number; message: string; range: lsp.Range }[];
}

/** What to ask the server, again at each refresh. */
interface Query {
  document: vscode.TextDocument;
  /** Where the stages go. */
  column: number;
  title: string;
  command: string;
  argument: object;
}

const SUFFIXES = { mlir: "mlir", llvm: "ll", asm: "s" };

function sourceEditor(): vscode.TextEditor {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  const found = editors.find((editor) => editor && isServed(editor.document));
  if (!found) {
    throw new Error("Open an MLIR file first.");
  }
  return found;
}

/** The stages of a lowering: a list in the side bar, and each as a diff beside the source. */
export class Pipeline implements vscode.TreeDataProvider<Stage>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly views = new Views("mlir-lsp-stage");
  private readonly origins = new Origins();
  private readonly tree = vscode.window.createTreeView("mlirLsp.pipeline", { treeDataProvider: this });
  private readonly subscriptions = vscode.Disposable.from(
    ...[this.changed, this.views, this.origins, this.tree],
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document === this.query?.document && contentChanges.length) {
        this.tree.message = "The file has changed. Save it, or refresh.";
        this.origins.follow(undefined);
      }
    }),
    vscode.workspace.onDidSaveTextDocument(async (document) => {
      if (document === this.query?.document && this.tree.visible && document.version !== this.lowered?.version) {
        await this.load(this.query, this.shown).catch((error: unknown) => (this.tree.message = messageOf(error)));
      }
    }),
  );
  private query: Query | undefined;
  private lowered: Lowered | undefined;
  private stages: Stage[] = [];
  private shown = 0;
  private loads = 0;
  private lastPasses: string[] = [];

  constructor(private readonly server: Server) {}

  async choose(): Promise<void> {
    requireTrust();
    const editor = sourceEditor();
    const choices = await this.server.execute<Choices>("mlirLsp.listPasses", { uri: editor.document.uri.toString() });
    const goal = await chooseGoal(choices, this.lastPasses);
    if (goal) {
      this.lastPasses = "passes" in goal ? goal.passes : this.lastPasses;
      await this.open(editor, "level" in goal ? `to ${goal.level}` : "passes", "mlirLsp.lowerTo", goal);
    }
  }

  async showRunLine(target: { runLine: number }): Promise<void> {
    requireTrust();
    await this.open(sourceEditor(), `RUN line ${String(target.runLine + 1)}`, "mlirLsp.runLine", target);
  }

  async refresh(): Promise<void> {
    await (this.query ? this.load(this.query, this.shown) : this.choose());
  }

  async step(distance: number): Promise<void> {
    await this.keepingFocus(() => this.show(this.shown + distance));
  }

  async show(index: number): Promise<void> {
    const [before, stage] = [this.stages[index - 1], this.stages[index]];
    if (!stage) {
      return;
    }
    this.shown = index;
    const options = { viewColumn: this.query?.column, preserveFocus: true, preview: true };
    if (before?.language === stage.language) {
      const title = `${stage.name} (${String(index)} of ${String(this.stages.length - 1)})`;
      await vscode.commands.executeCommand("vscode.diff", before.uri, stage.uri, title, options);
    } else {
      await vscode.window.showTextDocument(stage.uri, options);
    }
    this.origins.paint();
    if (this.tree.visible) {
      await this.tree.reveal(stage);
    }
  }

  async copyCommand(): Promise<void> {
    if (!this.lowered?.command) {
      throw new Error("No pass has run yet.");
    }
    await vscode.env.clipboard.writeText(this.lowered.command);
    const { omitted } = this.lowered;
    const note = omitted.length ? ` It leaves out ${omitted.join(", ")}.` : "";
    vscode.window.setStatusBarMessage(`Copied the command.${note}`, 8000);
  }

  getChildren(parent?: Stage): Stage[] {
    return parent ? [] : this.stages;
  }

  getParent(): undefined {
    return undefined;
  }

  getTreeItem(stage: Stage): vscode.TreeItem {
    const index = this.stages.indexOf(stage);
    const isSame = stage.text === this.stages[index - 1]?.text;
    return Object.assign(new vscode.TreeItem(stage.name), {
      description: isSame ? "no change" : `${String(stage.text.trimEnd().split("\n").length)} lines`,
      iconPath: new vscode.ThemeIcon(index === 0 ? "file-code" : isSame ? "dash" : "arrow-down"),
      command: { title: "Show", command: "mlirLsp.showStage", arguments: [index] },
    });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async open(editor: vscode.TextEditor, title: string, command: string, fields: object): Promise<void> {
    const { document, selection, viewColumn = vscode.ViewColumn.One } = editor;
    const argument = { ...fields, uri: document.uri.toString(), line: selection.active.line };
    await this.load({ document, column: viewColumn + 1, title, command, argument }, 1, true);
  }

  /** A diff takes over commands such as Save even when it is opened without focus. */
  private async keepingFocus(work: () => Promise<void>): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    await work();
    if (editor && editor.document === this.query?.document) {
      await vscode.window.showTextDocument(editor.document, editor.viewColumn);
    }
  }

  private async ask(query: Query): Promise<Lowered> {
    const send = () => this.server.execute<Lowered>(query.command, query.argument);
    let lowered: Lowered;
    try {
      lowered = await send();
    } catch (error) {
      if (await this.server.offerInstall(messageOf(error))) {
        return send();
      }
      throw missingPackage(messageOf(error)) && this.server.canInstall ? new vscode.CancellationError() : error;
    }
    return (await this.server.offerInstall(failureOf(lowered))) ? send() : lowered;
  }

  private async load(query: Query, index: number, revealsList = false): Promise<void> {
    const load = ++this.loads;
    const lowered = await this.ask(query);
    if (load !== this.loads) {
      return;
    }
    if (!lowered.steps.length) {
      throw new Error(`The file cannot be lowered. ${failureOf(lowered)}`);
    }
    await this.keepingFocus(() => this.present(query, lowered, index, revealsList));
  }

  private async present(query: Query, lowered: Lowered, index: number, revealsList: boolean): Promise<void> {
    await this.views.clear();
    [this.query, this.lowered] = [query, lowered];
    this.stages = lowered.steps.map((step) => {
      return { ...step, uri: this.views.add(`${step.name}.${SUFFIXES[step.language]}`, step.text) };
    });
    this.tree.title = `${path.posix.basename(query.document.uri.path)}, ${query.title}`;
    this.tree.message = failureOf(lowered) || undefined;
    this.changed.fire();
    this.origins.follow(query.document, this.stages);
    await vscode.commands.executeCommand("setContext", "mlirLsp.hasPipeline", true);
    const first = Math.min(index, this.stages.length - 1);
    if (revealsList && this.stages[first]) {
      await this.tree.reveal(this.stages[first]);
    }
    await this.show(first);
  }
}

function failureOf({ diagnostics }: Lowered): string {
  const error = diagnostics.find(({ severity }) => severity === 1);
  return error ? `Line ${String(error.range.start.line + 1)}: ${error.message}` : "";
}
