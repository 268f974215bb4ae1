import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import * as path from "node:path";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";
import { programIn, type Python } from "./locate";

/** The server inside the extension, and the virtual environment that holds its compiled packages. */
export class BundledServer {
  private readonly bundle: string;
  private readonly requirements: string;
  private readonly environment: string;
  /** Written last, so that an installation that was cut short is never used. */
  private readonly receipt: string;

  constructor(
    context: vscode.ExtensionContext,
    private readonly python: Python,
  ) {
    this.bundle = context.asAbsolutePath("server");
    this.requirements = path.join(this.bundle, "native-requirements.txt");
    const digest = createHash("sha256").update(readFileSync(this.requirements)).digest("hex").slice(0, 8);
    this.environment = path.join(context.globalStorageUri.fsPath, `python${python.version}-${digest}`);
    this.receipt = path.join(this.environment, "complete");
  }

  get isComplete(): boolean {
    return existsSync(this.receipt) && existsSync(programIn(this.environment, "python"));
  }

  get executable(): Executable {
    return {
      command: this.isComplete ? programIn(this.environment, "python") : this.python.program,
      // -P keeps the workspace off the import path.
      args: ["-P", "-m", "mlir_lsp", "--stdio"],
      options: { env: { ...process.env, PYTHONPATH: this.bundle } },
    };
  }

  /** False if the user cancels. */
  async install(log: vscode.LogOutputChannel): Promise<boolean> {
    const title = "Installing llvmlite, NumPy and islpy";
    const location = vscode.ProgressLocation.Notification;
    return vscode.window.withProgress({ title, location, cancellable: true }, async (progress, token) => {
      const onLine = (line: string) => {
        log.info(line);
        const step = /^(?:Collecting \w+|Downloading \w+|Installing collected packages)/.exec(line.trim());
        if (step) {
          progress.report({ message: step[0] });
        }
      };
      await mkdir(path.dirname(this.environment), { recursive: true });
      progress.report({ message: "Creating an environment" });
      const pip = ["-m", "pip", "install", "--no-input", "--disable-pip-version-check", "--only-binary=:all:"];
      try {
        await this.execute(this.python.program, ["-m", "venv", "--clear", this.environment], onLine, token);
        progress.report({ message: "Fetching packages" });
        const own = programIn(this.environment, "python");
        await this.execute(own, [...pip, "--no-compile", "--requirement", this.requirements], onLine, token);
      } catch (error) {
        if (token.isCancellationRequested) {
          return false;
        }
        throw error;
      }
      await writeFile(this.receipt, "");
      return true;
    });
  }

  private execute(
    python: string,
    words: string[],
    onLine: (line: string) => void,
    token: vscode.CancellationToken,
  ): Promise<void> {
    return new Promise((resolve, reject) => {
      const child = spawn(python, ["-I", "-u", ...words], { cwd: path.dirname(this.environment) });
      const cancelling = token.onCancellationRequested(() => child.kill());
      const lines: string[] = [];
      for (const input of [child.stdout, child.stderr]) {
        createInterface({ input }).on("line", (line) => {
          lines.push(line);
          onLine(line);
        });
      }
      child.on("error", reject).on("close", (code) => {
        cancelling.dispose();
        if (code === 0) {
          resolve();
        } else {
          const cause = lines.filter((line) => /^error|apt install/i.test(line.trim())).at(-1) ?? lines.at(-1) ?? "";
          reject(new Error(`The packages could not be installed: ${cause.trim()}`));
        }
      });
    });
  }
}
