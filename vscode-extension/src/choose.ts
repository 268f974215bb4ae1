import * as vscode from "vscode";

export interface Choices {
  levels: { name: string; summary: string }[];
  passes: { name: string; summary: string; tool?: boolean; options?: { name: string }[] }[];
}

export type Goal = { level: string } | { passes: string[] };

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
export async function chooseGoal(choices: Choices, lastPasses: string[]): Promise<Goal | undefined> {
  const other = { label: "Passes…", description: "Choose them one by one" };
  const levels = choices.levels.map(({ name, summary }) => ({ label: name, description: summary }));
  const picked = await vscode.window.showQuickPick([...levels, other], { title: "Lower to" });
  return picked === other ? choosePasses(choices, lastPasses) : picked && { level: picked.label };
}
