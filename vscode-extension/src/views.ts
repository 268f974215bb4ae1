import * as vscode from "vscode";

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

  /** Forgets the texts, and closes their tabs. */
  async clear(): Promise<void> {
    this.texts.clear();
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    const own = tabs.filter(({ input }) => {
      const shown = input instanceof vscode.TabInputTextDiff ? input.modified : undefined;
      return (input instanceof vscode.TabInputText ? input.uri : shown)?.scheme === this.scheme;
    });
    await vscode.window.tabGroups.close(own, true);
  }

  dispose(): void {
    this.registration.dispose();
  }
}
