import * as vscode from "vscode";
import { splitFlags } from "./flags";
import { messageOf } from "./messages";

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

/** What was last typed under "Order and options". */
let lastTyped = "";

function mistakeIn(text: string): string | undefined {
  try {
    splitFlags(text);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

async function choosePasses({ passes }: Choices): Promise<Goal | undefined> {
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
      value: picked.length ? picked.map((item) => item.label).join(" ") : lastTyped,
      validateInput: mistakeIn,
      ignoreFocusOut: true,
    }));
  if (!text?.trim()) {
    return undefined;
  }
  lastTyped = text;
  return { passes: splitFlags(text) };
}

/** Undefined if the user backs out. */
export async function chooseGoal(document: vscode.TextDocument, choices: Choices): Promise<Goal | undefined> {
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
  return picked && (picked.goal ?? choosePasses(choices));
}
