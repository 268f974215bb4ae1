/** An edit, as VS Code reports it. */
interface Change {
  range: Record<"start" | "end", { line: number; character: number }>;
  text: string;
}

/** The lines between two `// -----` markers. */
interface Part {
  start: number;
  lines: string[];
}

/** Two parts with at least this share of their lines in common may be versions of one part. */
const LEAST_LIKENESS = 0.5;

function linesOf(text: string): string[] {
  return text.split("\n").map((line) => line.trim());
}

function partsOf(text: string): Part[] {
  const lines = linesOf(text);
  const starts = [0, ...lines.flatMap((line, index) => (line.includes("// -----") ? [index + 1] : []))];
  return starts.map((start, index) => ({ start, lines: lines.slice(start, (starts[index + 1] ?? Infinity) - 1) }));
}

/** From 0 to 1. Spaces do not count, nor do lines of punctuation. */
function likeness(one: Part, other: Part): number {
  const distinct = ({ lines }: Part) =>
    new Set(lines.filter((line) => /\w/.test(line)).map((line) => line.replace(/\s/g, "")));
  const [ours, theirs] = [distinct(one), distinct(other)];
  return (2 * [...ours].filter((line) => theirs.has(line)).length) / (ours.size + theirs.size || 1);
}

/**
 * A line of a document, followed through edits.
 *
 * An edit may replace the line itself, as a paste, a checkout or a formatter does. It is then sought again by its text.
 */
export class Bookmark {
  private current: number;
  private isLost = false;

  constructor(
    private readonly text: string,
    private readonly line: number,
  ) {
    this.current = line;
  }

  follow(changes: readonly Change[]): void {
    for (const { range, text } of changes) {
      const { start, end } = range;
      const added = text.split("\n").length - 1;
      if (end.line < this.current || (end.line === this.current && end.character === 0)) {
        this.isLost ||= end.line === this.current && text.includes("// -----");
        this.current += added - (end.line - start.line);
      } else if (start.line <= this.current && start.line < end.line) {
        this.isLost = true;
      }
    }
  }

  /** Where the very line is in the new text, or else where it used to be. */
  findLine(text: string): number {
    const found = this.isLost ? linesOf(text).indexOf(linesOf(this.text)[this.line] ?? "") : this.current;
    return found < 0 ? this.line : found;
  }

  /** A line in the same part of the new text, and in the function of that name if there is one. */
  findPart(text: string, functionName?: string | null): number {
    if (!this.isLost) {
      return this.current;
    }
    const [before, after] = [partsOf(this.text), partsOf(text)];
    const index = before.filter(({ start }) => start <= this.line).length - 1;
    const old = before[index] ?? { start: 0, lines: [] };
    const [likest] = after
      .map((part, at) => ({ part, likeness: likeness(old, part), distance: Math.abs(at - index) }))
      .filter((each) => each.likeness >= LEAST_LIKENESS)
      .sort((a, b) => b.likeness - a.likeness || a.distance - b.distance);
    const part = likest?.part ?? (before.length === after.length ? after[index] : undefined);
    if (!part) {
      throw new Error("The part that was lowered is gone. Choose Lower to… again.");
    }
    const declared = part.lines.findIndex((line) => {
      const name = /^[\w.]*func\b[^@]*@(?:"([^"]*)"|([\w$.-]+))/.exec(line);
      return name && (name[1] ?? name[2]) === functionName;
    });
    return part.start + (declared < 0 ? Math.max(0, Math.min(this.line - old.start, part.lines.length - 1)) : declared);
  }
}
