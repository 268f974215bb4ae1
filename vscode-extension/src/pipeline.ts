import * as path from "node:path";
import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient/node";
import { Bookmark } from "./bookmark";
import { type Choices, chooseGoal, type RunLine } from "./choose";
import { commandRemedy, counted, detailsOf, messageOf, Remediable, requireTrust } from "./messages";
import { Origins, type Stage } from "./origins";
import { isServed, type Server } from "./server";
import type { StopButton } from "./stop";
import { lineCount, MOST_DIFFED_LINES, shownIn, Views } from "./views";

interface Lowered {
  version: number;
  ok: boolean;
  /** Set if the rest of the part was left out. */
  function?: string | null;
  steps: Omit<Stage, "uri">[];
  command: string;
  omitted: string[];
  missingPackage?: string | null;
  diagnostics: { severity: number; message: string; range: lsp.Range }[];
}

/** What to ask the server, again at each refresh. */
interface Query {
  document: vscode.TextDocument;
  title: string;
  command: string;
  argument: { line: number; runLine?: number };
}

const SUFFIXES = { mlir: "mlir", llvm: "ll", asm: "s" };
/** These claim no file names, so `.ll` and `.s` files stay with whichever extension has them. */
const LANGUAGES = { mlir: "mlir", llvm: "mlir-lsp-llvm", asm: "mlir-lsp-asm" };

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
        this.bookmarks?.line.follow(contentChanges);
        this.bookmarks?.runLine?.follow(contentChanges);
        this.tree.message = "The file has changed. Save it, or refresh.";
        this.origins.follow(undefined);
      }
    }),
    vscode.workspace.onDidCloseTextDocument(async (document) => {
      if (document === this.query?.document) {
        await this.reset();
      }
    }),
    vscode.workspace.onDidSaveTextDocument(async (document) => {
      if (document === this.query?.document && this.tree.visible && document.version !== this.lowered?.version) {
        await this.refresh().catch((error: unknown) => (this.tree.message = messageOf(error)));
      }
    }),
  );
  private query: Query | undefined;
  /** The lines that the query names. */
  private bookmarks: { line: Bookmark; runLine?: Bookmark } | undefined;
  private lowered: Lowered | undefined;
  private stages: Stage[] = [];
  private shown = 0;
  private loads = 0;

  constructor(
    private readonly server: Server,
    private readonly stop: StopButton,
  ) {}

  async choose(): Promise<void> {
    requireTrust();
    const editor = await this.sourceEditor();
    const choices = await this.server.execute<Choices>("mlirLsp.listPasses", { uri: editor.document.uri.toString() });
    const goal = await chooseGoal(editor.document, choices);
    if (goal && "runLine" in goal) {
      await this.showRunLine(goal);
    } else if (goal) {
      await this.open(editor, "level" in goal ? `to ${goal.level}` : "passes", "mlirLsp.lowerTo", { ...goal, line: 0 });
    }
  }

  async showRunLine(target: RunLine): Promise<void> {
    requireTrust();
    await this.open(await this.sourceEditor(), `RUN line ${String(target.runLine + 1)}`, "mlirLsp.runLine", target);
  }

  async refresh(): Promise<void> {
    const { query, bookmarks } = this;
    if (!query || !bookmarks) {
      return this.choose();
    }
    const text = query.document.getText();
    const line = bookmarks.line.findPart(text, this.lowered?.function);
    const argument = { ...query.argument, line, runLine: bookmarks.runLine?.findLine(text) };
    await this.load({ ...query, argument }, this.shown);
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
    const options = { viewColumn: this.stageColumn(), preserveFocus: true, preview: true };
    const title = index ? `${stage.name} (${String(index)} of ${String(this.stages.length - 1)})` : stage.name;
    if (before?.language === stage.language && lineCount(before.text + stage.text) <= 2 * MOST_DIFFED_LINES) {
      await vscode.commands.executeCommand("vscode.diff", before.uri, stage.uri, title, options);
    } else {
      const document = await vscode.workspace.openTextDocument(stage.uri);
      await vscode.languages.setTextDocumentLanguage(document, LANGUAGES[stage.language]);
      await vscode.commands.executeCommand("vscode.open", stage.uri, options, title);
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
      description: isSame ? "no change" : counted(lineCount(stage.text), "line"),
      iconPath: new vscode.ThemeIcon(index === 0 ? "file-code" : isSame ? "dash" : "arrow-down"),
      command: { title: "Show", command: "mlirLsp.showStage", arguments: [index] },
    });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Looked up each time, as columns are renumbered when one closes. */
  private sourceColumn(): vscode.ViewColumn {
    const source = this.query?.document.uri.toString();
    const { all, activeTabGroup } = vscode.window.tabGroups;
    const group = [activeTabGroup, ...all].find(({ tabs }) => tabs.some((tab) => shownIn(tab)?.toString() === source));
    return (group ?? activeTabGroup).viewColumn;
  }

  /** Where the stages are, or else next to the source. A column is added only to a window that has just one. */
  private stageColumn(): number {
    const source: number = this.sourceColumn();
    const isLastOfSeveral = source > 1 && source === vscode.window.tabGroups.all.length;
    const columns = this.views.tabs.map((tab): number => tab.group.viewColumn);
    return columns.find((column) => column !== source) ?? source + (isLastOfSeveral ? -1 : 1);
  }

  private async sourceEditor(): Promise<vscode.TextEditor> {
    const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
    const found = editors.find((editor) => editor && isServed(editor.document));
    if (found) {
      return found;
    }
    if (!this.query) {
      throw new Remediable("Open an MLIR file first.", commandRemedy("Open an Example", "mlirLsp.openExample"));
    }
    return vscode.window.showTextDocument(this.query.document, { viewColumn: this.sourceColumn() });
  }

  /** Lowers the part at the cursor, or at `fields.line` if that is later. */
  private async open(editor: vscode.TextEditor, title: string, command: string, fields: Query["argument"]) {
    const { document, selection } = editor;
    const argument = { ...fields, uri: document.uri.toString(), line: Math.max(selection.active.line, fields.line) };
    await this.load({ document, title, command, argument }, 1, true);
  }

  private async reset(): Promise<void> {
    [this.query, this.lowered, this.stages] = [undefined, undefined, []];
    this.bookmarks = undefined;
    Object.assign(this.tree, { title: "Pipeline", message: undefined });
    this.changed.fire();
    this.origins.follow(undefined);
    await vscode.commands.executeCommand("setContext", "mlirLsp.hasPipeline", false);
    await this.views.clear();
  }

  /** A diff takes over commands such as Save even when it is opened without focus. */
  private async keepingFocus(work: () => Promise<void>, editor = vscode.window.activeTextEditor): Promise<void> {
    await work();
    if (editor && editor.document === this.query?.document && vscode.window.visibleTextEditors.includes(editor)) {
      // An editor inside a Git diff has no column.
      const viewColumn = editor.viewColumn ?? this.sourceColumn();
      await vscode.window.showTextDocument(editor.document, { viewColumn, preview: false });
    }
  }

  private async ask(query: Query): Promise<Lowered> {
    const send = () => this.stop.during(this.server.execute<Lowered>(query.command, query.argument));
    let lowered: Lowered;
    try {
      lowered = await send();
    } catch (error) {
      const details = detailsOf(error);
      if (await this.server.offerInstall(details)) {
        return send();
      }
      const isDeclined = details.missingPackage && this.server.canInstall;
      throw isDeclined || details.status === "cancelled" ? new vscode.CancellationError() : error;
    }
    return (await this.server.offerInstall(lowered)) ? send() : lowered;
  }

  private async load(query: Query, index: number, isNew = false): Promise<void> {
    const load = ++this.loads;
    const lowered = await this.ask(query);
    if (load !== this.loads) {
      return;
    }
    if (!lowered.steps.length) {
      throw new Error(`The file cannot be lowered. ${complaintOf(lowered)}`);
    }
    const source = vscode.window.visibleTextEditors.find(({ document }) => document === query.document);
    await this.keepingFocus(() => this.present(query, lowered, index, isNew), isNew ? source : undefined);
  }

  private async present(query: Query, lowered: Lowered, index: number, isNew: boolean): Promise<void> {
    this.views.forget();
    [this.query, this.lowered] = [query, lowered];
    const { line, runLine } = query.argument;
    const text = query.document.getText();
    this.bookmarks = {
      line: new Bookmark(text, line),
      runLine: runLine === undefined ? undefined : new Bookmark(text, runLine),
    };
    this.stages = lowered.steps.map((step) => {
      return { ...step, uri: this.views.add(`${step.name}.${SUFFIXES[step.language]}`, step.text) };
    });
    this.tree.title = `${path.posix.basename(query.document.uri.path)}, ${query.title}`;
    const scope = lowered.function ? `Only @${lowered.function}, and what it needs.` : undefined;
    this.tree.message = complaintOf(lowered) || (lowered.steps[1] ? scope : "No pass was needed.");
    this.changed.fire();
    this.origins.follow(query.document, this.stages);
    await vscode.commands.executeCommand("setContext", "mlirLsp.hasPipeline", true);
    const first = Math.min(index, this.stages.length - 1);
    if (isNew && this.stages[first]) {
      await this.tree.reveal(this.stages[first]);
    }
    await this.show(first);
    // Only now, or their column would close and open again, and take the focus from a user who is typing.
    await this.views.closeForgotten();
  }
}

/** The error, or else a warning such as a missing pass. */
function complaintOf({ diagnostics }: Lowered): string {
  const error = diagnostics.find(({ severity }) => severity === 1) ?? diagnostics[0];
  return error ? `Line ${String(error.range.start.line + 1)}: ${error.message}` : "";
}
