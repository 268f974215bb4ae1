import * as vscode from "vscode";

/** What the server says of a failure besides its message, as the `data` of an error or of a disabled action. */
export interface Details {
  status?: string;
  setting?: string;
  missingPackage?: string | null;
}

export function detailsOf(failure: unknown): Details {
  return (failure as { data?: Details } | undefined)?.data ?? {};
}

/** A button on a notification. */
export interface Remedy {
  title: string;
  run: () => Thenable<unknown>;
}

/** An error that comes with what the user can do about it. */
export class Remediable extends Error {
  constructor(
    message: string,
    readonly remedy: Remedy,
  ) {
    super(message);
  }
}

export function commandRemedy(title: string, command: string, ...values: unknown[]): Remedy {
  return { title, run: () => vscode.commands.executeCommand(command, ...values) };
}

/** In a remote window, the User tab has no settings that name a program. */
export function settingRemedy(query: string): Remedy {
  const isSetThere = vscode.workspace.getConfiguration().inspect(query)?.workspaceValue !== undefined;
  const isOfProject = isSetThere || (query.startsWith("mlirLsp.optTool") && vscode.workspace.workspaceFolders?.length);
  const tab = isOfProject ? "Workspace" : vscode.env.remoteName ? "Remote" : "Global";
  return commandRemedy("Open Settings", `workbench.action.open${tab}Settings`, { query });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For a notification, in which Markdown links would be live. */
export function asPlainText(message: string): string {
  return message.replaceAll("](", "] (");
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function requireTrust(): void {
  if (!vscode.workspace.isTrusted) {
    const message = "In an untrusted workspace files are only checked. Trust it to lower, run or convert them.";
    throw new Remediable(message, commandRemedy("Manage Trust", "workbench.trust.manage"));
  }
}

export async function report(error: unknown, log: vscode.LogOutputChannel, ...more: Remedy[]): Promise<void> {
  if (error instanceof vscode.CancellationError) {
    return;
  }
  const message = messageOf(error);
  log.error(message);
  const { setting } = detailsOf(error);
  const usual = setting ? settingRemedy(setting) : commandRemedy("Show Log", "mlirLsp.showLog");
  const remedies = [error instanceof Remediable ? error.remedy : usual, ...more];
  await (await vscode.window.showErrorMessage(asPlainText(message), ...remedies))?.run();
}
