import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { asPlainText, detailsOf } from "./messages";
import type { Offers } from "./offers";
import { optTool, type Server } from "./server";
import { lineCount, MOST_DIFFED_LINES, Views } from "./views";

type Action = vscode.Command | vscode.CodeAction;

interface Pending {
  document: vscode.TextDocument;
  version: number;
  edit: vscode.WorkspaceEdit;
}

interface Refusal {
  title: string;
  reason: string;
}

/** The server's feature that offers the action. It starts the action's data with this. */
function featureOf(action: Action): unknown {
  return "data" in action && Array.isArray(action.data) ? action.data[0] : undefined;
}

function isLowering(action: Action): action is vscode.CodeAction {
  // Rewrites of spelling alone, such as renumbering, are applied at once.
  const isRewrite = "kind" in action && action.kind?.value === vscode.CodeActionKind.RefactorRewrite.value;
  return isRewrite && featureOf(action) !== "refactoring";
}

function refusalOf({ title, disabled }: vscode.CodeAction): Refusal[] {
  return disabled ? [{ title, reason: disabled.reason }] : [];
}

/** A list cuts a long reason short, so the one that is picked is shown in full. */
async function showRefusals(refusals: Refusal[]): Promise<void> {
  const distinct = refusals.filter((refusal) => refusal === refusals.find(({ reason }) => reason === refusal.reason));
  const items = distinct.map(({ title, reason }) => ({ label: title, detail: reason }));
  const picked = await vscode.window.showQuickPick(items, { title: "Not offered here" });
  if (picked) {
    void vscode.window.showInformationMessage(asPlainText(picked.detail));
  }
}

function isOfTool(action: Action): boolean {
  return featureOf(action) === "opt-tool";
}

function edited(document: vscode.TextDocument, edits: vscode.TextEdit[]): string {
  const text = document.getText();
  let [result, done] = ["", 0];
  for (const { range, newText } of [...edits].sort((a, b) => a.range.start.compareTo(b.range.start))) {
    result += text.slice(done, document.offsetAt(range.start)) + newText;
    done = document.offsetAt(range.end);
  }
  return result + text.slice(done);
}

/** Shows a lowering as a diff, and changes the file only when the user accepts it. */
export class Preview implements vscode.Disposable {
  private readonly views = new Views("mlir-lsp-preview");
  private pending: Pending | undefined;
  /** Set while the notification is showing. */
  private withdrawQuestion: (() => void) | undefined;
  /** A preview ends when it can no longer be applied, or is closed. */
  private readonly subscriptions = vscode.Disposable.from(
    this.views,
    vscode.workspace.onDidChangeTextDocument(async ({ document }) => {
      if (document === this.pending?.document && document.version !== this.pending.version) {
        await this.discard();
      }
    }),
    vscode.workspace.onDidCloseTextDocument(async (document) => {
      if (document === this.pending?.document) {
        await this.discard();
      }
    }),
    vscode.window.tabGroups.onDidChangeTabs(async ({ closed }) => {
      if (closed.length && this.withdrawQuestion && !this.views.tabs.length) {
        await this.discard();
      }
    }),
  );

  constructor(
    private readonly server: Server,
    private readonly offers: Offers,
  ) {
    server.middleware.provideCodeActions = async (document, range, context, token, next) =>
      this.offer(document, range, (await next(document, range, context, token)) ?? []);
    server.middleware.resolveCodeAction = (action, token, next) => (action.command ? action : next(action, token));
  }

  /** Asked for only now, as the server leaves them out of the list that the light bulb shows. */
  private async chooseToolPass(document: vscode.TextDocument, range: vscode.Range): Promise<void> {
    const client = await this.server.client();
    const answer = await client.sendRequest(lsp.CodeActionRequest.type, {
      textDocument: { uri: document.uri.toString() },
      range: client.code2ProtocolConverter.asRange(range),
      context: { diagnostics: [], triggerKind: lsp.CodeActionTriggerKind.Invoked },
    });
    const actions = await client.protocol2CodeConverter.asCodeActionResult(answer ?? []);
    const passes = actions.filter(isLowering).filter(isOfTool);
    if (passes[0]?.disabled) {
      throw new Error(passes[0].disabled.reason);
    }
    const picked = await vscode.window.showQuickPick(passes.map((action) => ({ label: action.title, action })));
    if (picked) {
      await this.show(document, picked.action);
    }
  }

  private async show(document: vscode.TextDocument, action: vscode.CodeAction): Promise<void> {
    const { version } = document;
    const edit = action.edit ?? (await this.resolve(action));
    const [edits, text] = [edit.get(document.uri), document.getText()];
    const result = edited(document, edits);
    await this.discard();
    if (result === text) {
      // The server has said so.
      return;
    }
    const pending = (this.pending = { document, version, edit });
    if (!vscode.workspace.getConfiguration("mlirLsp").get<boolean>("previewLowerings", true)) {
      return this.apply();
    }
    const [after, title] = [this.views.add("after.mlir", result), `Preview: ${action.title}`];
    // In a tab of its own, or it might take the place of the file's tab, and close the file.
    const options = { preview: false };
    if (lineCount(edits.map(({ newText }) => newText).join("")) > MOST_DIFFED_LINES) {
      await vscode.commands.executeCommand("vscode.open", after, options, title);
    } else {
      await vscode.commands.executeCommand("vscode.diff", this.views.add("before.mlir", text), after, title, options);
    }
    if (pending === this.pending) {
      this.ask(action.title);
    }
  }

  /** Only a progress notification can be taken back. It cannot have our buttons, so these are links. */
  private ask(about: string): void {
    const links = "[Apply](command:mlirLsp.applyPreview) or [Discard](command:mlirLsp.discardPreview)";
    const title = `${links}: ${asPlainText(about.replace(/^Apply /, ""))}`;
    const withdrawn = new Promise<void>((resolve) => (this.withdrawQuestion = resolve));
    void vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title }, (progress) => {
      // Or the bar would keep moving.
      progress.report({ increment: 100 });
      return withdrawn;
    });
  }

  /** From the title bar or the notification. */
  async answer(isAccepted: boolean): Promise<void> {
    await (isAccepted ? this.apply() : this.discard());
  }

  private async apply(): Promise<void> {
    const { pending } = this;
    await this.discard();
    if (!pending || pending.document.isClosed || pending.document.version !== pending.version) {
      throw new Error("The file has changed since this preview. Choose the lowering again.");
    }
    await vscode.window.showTextDocument(pending.document);
    if (!(await vscode.workspace.applyEdit(pending.edit, { isRefactoring: true }))) {
      throw new Error("The file could not be changed.");
    }
  }

  private async discard(): Promise<void> {
    this.pending = undefined;
    this.withdrawQuestion?.();
    this.withdrawQuestion = undefined;
    await this.views.clear();
  }

  dispose(): void {
    this.withdrawQuestion?.();
    this.subscriptions.dispose();
  }

  private async resolve(action: vscode.CodeAction): Promise<vscode.WorkspaceEdit> {
    const client = await this.server.client();
    const asked = await client.code2ProtocolConverter.asCodeAction(action);
    const { edit } = await client.sendRequest(lsp.CodeActionResolveRequest.type, asked);
    return client.protocol2CodeConverter.asWorkspaceEdit(edit ?? {});
  }

  private offer(document: vscode.TextDocument, range: vscode.Range, actions: Action[]): Action[] {
    if (!vscode.workspace.isTrusted) {
      return actions.filter((action) => !isLowering(action));
    }
    // A tool has too many passes for a menu that cannot be searched.
    const ours = actions.filter((action) => !isOfTool(action));
    const offered = ours.map((action) => {
      const isPreviewed = isLowering(action) && !action.disabled;
      return isPreviewed ? this.offers.action(action.title, () => this.show(document, action)) : action;
    });
    if (actions.length && optTool()) {
      offered.push(this.offers.action("Run a pass of your opt tool…", () => this.chooseToolPass(document, range)));
    }
    // The light bulb leaves out what is disabled, and with it the reason.
    const lowerings = ours.filter(isLowering);
    const refusals = lowerings.filter((action) => !detailsOf(action).missingPackage).flatMap(refusalOf);
    if (refusals.length) {
      offered.push(this.offers.action("Why are some passes not offered?", () => showRefusals(refusals)));
    }
    const missing = lowerings.map((action) => detailsOf(action).missingPackage).find(Boolean);
    if (missing && this.server.canInstall) {
      offered.push(this.offers.action(`Install ${missing} for more loop transformations`, () => this.server.install()));
    }
    return offered;
  }
}
