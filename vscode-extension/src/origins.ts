import * as vscode from "vscode";

export interface Stage {
  name: string;
  language: "mlir" | "llvm" | "asm";
  text: string;
  /** For each line, the source line on which the op that it came from starts. */
  origins: (number | null)[];
  uri: vscode.Uri;
}

/** Marks an op in the source, and what it became in the stages on view, from a selection in either. */
export class Origins implements vscode.Disposable {
  private readonly style = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("mlirLsp.originBackground"),
    borderColor: new vscode.ThemeColor("focusBorder"),
    borderStyle: "solid",
    borderWidth: "0 0 0 3px",
    overviewRulerColor: new vscode.ThemeColor("focusBorder"),
  });
  private readonly subscriptions = vscode.Disposable.from(
    this.style,
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      // Opening a diff moves its cursor too, which must not drop the op that is being followed.
      const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
      if (textEditor.document === this.source || kind === Keyboard || kind === Mouse) {
        this.select(textEditor);
      }
    }),
    vscode.window.onDidChangeVisibleTextEditors(() => {
      this.paint();
    }),
  );
  private source: vscode.TextDocument | undefined;
  private stages: Stage[] = [];
  private chosen = new Set<number | null>();

  follow(source: vscode.TextDocument | undefined, stages: Stage[] = []): void {
    [this.source, this.stages, this.chosen] = [source, stages, new Set()];
    const editor = vscode.window.visibleTextEditors.find(({ document }) => document === source);
    if (editor) {
      this.select(editor);
    } else {
      this.paint();
    }
  }

  /** Scrolls to the marks, except where the user has just selected, which is the source by default. */
  paint(selectedIn?: vscode.TextDocument): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const ranges = this.markedLines(editor.document).map((line) => new vscode.Range(line, 0, line, 0));
      editor.setDecorations(this.style, ranges);
      if (ranges[0] && editor.document !== (selectedIn ?? this.source)) {
        editor.revealRange(ranges[0], vscode.TextEditorRevealType.InCenterIfOutsideViewport);
      }
    }
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private stageOf(document: vscode.TextDocument): Stage | undefined {
    return this.stages.find(({ uri }) => uri.toString() === document.uri.toString());
  }

  private select({ document, selection }: vscode.TextEditor): void {
    const [first, last] = [selection.start.line, selection.end.line];
    if (document === this.source) {
      const starts = (this.stages[0]?.origins ?? []).filter((line) => line !== null);
      // An op may go on for several lines, but a comment or a closing brace is no part of the one before.
      const isCode = !/^\s*(\/\/|\}|$)/.test(document.lineAt(first).text);
      const from = isCode ? starts.reduce((best, line) => (line <= first && line > best ? line : best), -1) : first;
      this.chosen = new Set(starts.filter((line) => from <= line && line <= last));
    } else {
      const stage = this.stageOf(document);
      if (!stage) {
        return;
      }
      this.chosen = new Set(stage.origins.slice(first, last + 1).filter((line) => line !== null));
    }
    this.paint(document);
  }

  private markedLines(document: vscode.TextDocument): number[] {
    if (document === this.source) {
      return [...this.chosen].filter((line) => line !== null);
    }
    return this.stageOf(document)?.origins.flatMap((origin, line) => (this.chosen.has(origin) ? [line] : [])) ?? [];
  }
}
