import * as vscode from "vscode";

/** VS Code's window stops responding while it lays out a diff that changes many more lines than this. */
export const MOST_DIFFED_LINES = 10_000;

export function lineCount(text: string): number {
  return text.trimEnd().split("\n").length;
}

export function shownIn({ input }: vscode.Tab): vscode.Uri | undefined {
  if (input instanceof vscode.TabInputTextDiff) {
    return input.modified;
  }
  return input instanceof vscode.TabInputText ? input.uri : undefined;
}

/** Read-only documents of one scheme. Each text gets a new address, so that no editor shows an old one. */
export class Views implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly registration: vscode.Disposable;
  private serial = 0;

  constructor(private readonly scheme: string) {
    this.registration = vscode.workspace.registerTextDocumentContentProvider(scheme, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.query) ?? "",
    });
  }

  add(name: string, text: string): vscode.Uri {
    const query = String(++this.serial);
    this.texts.set(query, text);
    return vscode.Uri.from({ scheme: this.scheme, path: `/${name.replaceAll("/", " ")}`, query });
  }

  get tabs(): vscode.Tab[] {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    return tabs.filter((tab) => shownIn(tab)?.scheme === this.scheme);
  }

  /** Their tabs stay, until `closeForgotten`. */
  forget(): void {
    this.texts.clear();
  }

  async closeForgotten(): Promise<void> {
    const forgotten = this.tabs.filter((tab) => !this.texts.has(shownIn(tab)?.query ?? ""));
    await vscode.window.tabGroups.close(forgotten, true);
  }

  async clear(): Promise<void> {
    this.forget();
    await this.closeForgotten();
  }

  dispose(): void {
    this.registration.dispose();
  }
}
