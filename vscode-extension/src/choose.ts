import * as vscode from "vscode";

/** What a RUN line's lens carries. `line` is in the first part that has code. */
export interface RunLine {
  runLine: number;
  line: number;
}

export interface Choices {
  /** An older server has none. */
  runLines?: RunLine[];
  levels: { name: string; summary: string }[];
  passes: { name: string; summary: string; tool?: boolean; options?: { name: string }[] }[];
}

export type Goal = { level: string } | { passes: string[] } | RunLine;

/** Spaces within braces or quotes belong to a pass's options. */
function splitFlags(text: string): string[] {
  const flags = text.replace(/,\s+/g, ",").match(/(?:\{[^}]*\}|"[^"]*"|\S)+/g) ?? [];
  return flags.map((flag) => flag.replace(/^-+/, "").replaceAll('"', ""));
}

async function choosePasses({ passes }: Choices, last: string[]): Promise<Goal | undefined> {
  const items = passes.map(({ name, summary, tool, options }) => ({
    label: name,
    description: tool ? "in your opt tool" : options?.map((option) => option.name).join(", "),
    detail: summary,
  }));
  const picked = await vscode.window.showQuickPick(items, {
    title: "Passes",
    placeHolder: "Tick passes, or just press Enter to type them",
    canPickMany: true,
    matchOnDetail: true,
  });
  const text =
    picked &&
    (await vscode.window.showInputBox({
      title: "Order and options",
      prompt: "As for mlir-opt: affine-loop-tile=tile-size=8 lower-affine",
      value: (picked.length ? picked.map((item) => item.label) : last.map(quoted)).join(" "),
      ignoreFocusOut: true,
    }));
  return text?.trim() ? { passes: splitFlags(text) } : undefined;
}

function quoted(flag: string): string {
  return /\s/.test(flag) ? `"${flag}"` : flag;
}

/** Undefined if the user backs out. */
export async function chooseGoal(
  document: vscode.TextDocument,
  choices: Choices,
  lastPasses: string[],
): Promise<Goal | undefined> {
  const items: (vscode.QuickPickItem & { goal?: Goal })[] = [
    ...choices.levels.map(({ name, summary }) => ({ label: name, description: summary, goal: { level: name } })),
    { label: "Passes…", description: "Choose them one by one" },
    // Their lenses are at the top of the file, far from most of its parts.
    ...(choices.runLines ?? []).map((goal) => ({
      label: `RUN line ${String(goal.runLine + 1)}`,
      description: document.lineAt(goal.runLine).text.replace(/^.*?RUN:\s*/, "").replaceAll("$(", "\\$("),
      goal,
    })),
  ];
  const picked = await vscode.window.showQuickPick(items, { title: "Lower to" });
  return picked && (picked.goal ?? choosePasses(choices, lastPasses));
}
