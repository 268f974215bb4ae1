import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { asPlainText } from "./messages";
import { missingPackage, type Server } from "./server";
import { lineCount, MOST_DIFFED_LINES, Views } from "./views";

type Action = vscode.Command | vscode.CodeAction;

interface Pending {
  document: vscode.TextDocument;
  version: number;
  edit: vscode.WorkspaceEdit;
}

function isLowering(action: Action): action is vscode.CodeAction {
  // Rewrites of spelling alone, such as renumbering, are applied at once.
  const isRewrite = "kind" in action && action.kind?.value === vscode.CodeActionKind.RefactorRewrite.value;
  return isRewrite && /^(Apply|Run) /.test(action.title);
}

function isOfTool(action: vscode.CodeAction): boolean {
  return action.title.startsWith("Run ");
}

function commandAction(title: string, command: string, ...values: unknown[]): vscode.CodeAction {
  const action = new vscode.CodeAction(title, vscode.CodeActionKind.RefactorRewrite);
  action.command = { title, command, arguments: values };
  return action;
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

  constructor(private readonly server: Server) {
    server.middleware.provideCodeActions = async (document, range, context, token, next) =>
      this.offer(document, (await next(document, range, context, token)) ?? []);
    server.middleware.resolveCodeAction = (action, token, next) => (action.command ? action : next(action, token));
  }

  async choose(document: vscode.TextDocument, actions: vscode.CodeAction[]): Promise<void> {
    const picked = await vscode.window.showQuickPick(actions.map((action) => ({ label: action.title, action })));
    if (picked) {
      await this.show(document, picked.action);
    }
  }

  async show(document: vscode.TextDocument, action: vscode.CodeAction): Promise<void> {
    const { version } = document;
    const edit = action.edit ?? (await this.resolve(action));
    const [edits, text] = [edit.get(document.uri), document.getText()];
    const result = edited(document, edits);
    await this.discard();
    if (result === text) {
      // For a pass of the user's tool, the server has said so.
      if (!isOfTool(action)) {
        void vscode.window.showInformationMessage(asPlainText(`${action.title}: this changes nothing.`));
      }
      return;
    }
    const pending = (this.pending = { document, version, edit });
    if (!vscode.workspace.getConfiguration("mlirLsp").get<boolean>("previewLowerings", true)) {
      return this.apply();
    }
    const [after, title] = [this.views.add("after.mlir", result), `Preview: ${action.title}`];
    if (lineCount(edits.map(({ newText }) => newText).join("")) > MOST_DIFFED_LINES) {
      await vscode.commands.executeCommand("vscode.open", after, {}, title);
    } else {
      await vscode.commands.executeCommand("vscode.diff", this.views.add("before.mlir", text), after, title);
    }
    const choice = await vscode.window.showInformationMessage(asPlainText(`${action.title}?`), "Apply", "Discard");
    if (choice && pending === this.pending) {
      await (choice === "Apply" ? this.apply() : this.discard());
    }
  }

  async apply(): Promise<void> {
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

  async discard(): Promise<void> {
    this.pending = undefined;
    await this.views.clear();
  }

  dispose(): void {
    this.views.dispose();
  }

  private async resolve(action: vscode.CodeAction): Promise<vscode.WorkspaceEdit> {
    const client = await this.server.client();
    const asked = await client.code2ProtocolConverter.asCodeAction(action);
    const { edit } = await client.sendRequest(lsp.CodeActionResolveRequest.type, asked);
    return client.protocol2CodeConverter.asWorkspaceEdit(edit ?? {});
  }

  private offer(document: vscode.TextDocument, actions: Action[]): Action[] {
    if (!vscode.workspace.isTrusted) {
      return actions.filter((action) => !isLowering(action));
    }
    const lowerings = actions.filter(isLowering).filter((action) => !action.disabled);
    const ofTool = lowerings.filter(isOfTool);
    const isOffered = (action: Action) => !ofTool.includes(action as vscode.CodeAction);
    const offered = actions.filter(isOffered).map((action) => {
      const isOurs = lowerings.includes(action as vscode.CodeAction);
      return isOurs ? commandAction(action.title, "mlirLsp.previewLowering", document, action) : action;
    });
    // A tool has too many passes for a menu that cannot be searched.
    if (ofTool.length) {
      offered.push(commandAction("Run a pass of your opt tool…", "mlirLsp.chooseToolPass", document, ofTool));
    }
    const reasons = actions.filter(isLowering).map((action) => action.disabled?.reason ?? "");
    const missing = reasons.map(missingPackage).find(Boolean);
    if (missing && this.server.canInstall) {
      offered.push(commandAction(`Install ${missing} for more loop transformations`, "mlirLsp.installPackages"));
    }
    return offered;
  }
}
