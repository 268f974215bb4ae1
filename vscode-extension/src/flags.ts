const OPENING = "({";
const CLOSING = ")}";

/**
 * The passes in a line of flags, without their dashes. Quotes and backslashes work as in a POSIX shell.
 *
 * A pipeline needs no quotes: a space within brackets or after a comma does not end it. A quote within its brackets
 * belongs to a pass's option, so it is kept. Throws if a quote or a bracket is not closed.
 */
export function splitFlags(text: string): string[] {
  const flags: string[] = [];
  let flag = "";
  let depth = 0;
  for (const [piece] of text.matchAll(/'[^']*'|"(?:\\.|[^"\\])*"|\\.|,\s*|./gs)) {
    if (piece === "'" || piece === '"') {
      throw new Error(`A ${piece} is not closed.`);
    }
    if (depth === 0 && /^\s$/.test(piece)) {
      flags.push(flag);
      flag = "";
    } else {
      flag += depth > 0 ? piece : unquoted(piece);
      depth += Number(OPENING.includes(piece)) - Number(depth > 0 && CLOSING.includes(piece));
    }
  }
  if (depth > 0) {
    throw new Error("A bracket is not closed.");
  }
  // The server takes a pipeline as it takes a pass, with no flag before it.
  return [...flags, flag].map((each) => each.trim().replace(/^-*(pass-pipeline(=|$))?/, "")).filter(Boolean);
}

function unquoted(piece: string): string {
  if (piece.startsWith('"')) {
    return piece.slice(1, -1).replace(/\\(["\\$`])/g, "$1");
  }
  return piece.startsWith("'") ? piece.slice(1, -1) : piece.replace(/^\\/, "").replace(/^,\s+/, ",");
}
