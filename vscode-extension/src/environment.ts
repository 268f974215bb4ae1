import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import * as path from "node:path";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";
import { programIn, type Python } from "./locate";
import { messageOf, report } from "./messages";

const PIP = "-m pip install --no-input --disable-pip-version-check --only-binary=:all: --no-compile".split(" ");
/** Lines that say why venv or pip failed, the most telling first. */
const CAUSES = [/^apt install/, /^error: No matching/i, /^error/i];

/** The server inside the extension, and the virtual environment that holds its compiled packages. */
export class BundledServer {
  private readonly bundle: string;
  private readonly requirements: string[];
  private readonly environment: string;
  /** Names the packages that failed. It is written last, so that an installation that was cut short is never used. */
  private readonly receipt: string;

  constructor(
    context: vscode.ExtensionContext,
    private readonly python: Python,
  ) {
    this.bundle = context.asAbsolutePath("server");
    const listed = readFileSync(path.join(this.bundle, "native-requirements.txt"), "utf8");
    this.requirements = listed.trim().split(/\r?\n/);
    const digest = createHash("sha256").update(listed).digest("hex").slice(0, 8);
    this.environment = path.join(context.globalStorageUri.fsPath, `python${python.version}-${digest}`);
    this.receipt = path.join(this.environment, "complete");
  }

  private get hasEnvironment(): boolean {
    return existsSync(this.receipt) && existsSync(programIn(this.environment, "python"));
  }

  get isComplete(): boolean {
    return this.hasEnvironment && !readFileSync(this.receipt, "utf8");
  }

  get executable(): Executable {
    return {
      command: this.hasEnvironment ? programIn(this.environment, "python") : this.python.program,
      // -P keeps the workspace off the import path.
      args: ["-P", "-m", "mlir_lsp", "--stdio"],
      options: { env: { ...process.env, PYTHONPATH: this.bundle } },
    };
  }

  /** False if the user cancels. */
  async install(log: vscode.LogOutputChannel): Promise<boolean> {
    const options = { title: "Installing", location: vscode.ProgressLocation.Notification, cancellable: true };
    return vscode.window.withProgress(options, async (progress, token) => {
      const execute = (python: string, ...words: string[]) => this.execute(python, words, log, token);
      try {
        if (!this.hasEnvironment) {
          progress.report({ message: "a virtual environment" });
          await mkdir(path.dirname(this.environment), { recursive: true });
          await execute(this.python.program, "-m", "venv", "--clear", this.environment);
        }
        // One by one, so that a package with no wheel for this machine does not cost the others.
        const failures = new Map<string, string>();
        for (const requirement of this.requirements) {
          const name = requirement.replace(/\W.*/, "");
          progress.report({ message: name, increment: 100 / (this.requirements.length + 1) });
          await execute(programIn(this.environment, "python"), ...PIP, requirement).catch((error: unknown) => {
            if (token.isCancellationRequested) {
              throw error;
            }
            failures.set(name, messageOf(error));
          });
        }
        await this.conclude(failures, log);
        return true;
      } catch (error) {
        if (token.isCancellationRequested) {
          return false;
        }
        throw new Error(`The packages could not be installed: ${messageOf(error)}`);
      }
    });
  }

  private async conclude(failures: Map<string, string>, log: vscode.LogOutputChannel): Promise<void> {
    const [cause] = failures.values();
    if (failures.size === this.requirements.length) {
      throw new Error(cause);
    }
    const names = [...failures.keys()].join(" and ");
    await writeFile(this.receipt, names);
    await this.removeOutdated().catch(log.warn.bind(log));
    if (cause !== undefined) {
      void report(`${names} could not be installed: ${cause}`, log);
    }
  }

  /** What earlier versions of the extension installed for this Python, at some hundreds of megabytes each. */
  private async removeOutdated(): Promise<void> {
    const { dir, base } = path.parse(this.environment);
    for (const name of await readdir(dir)) {
      if (name !== base && name.startsWith(`python${this.python.version}-`)) {
        await rm(path.join(dir, name), { recursive: true });
      }
    }
  }

  /** Fails with the line of output that says why. */
  private execute(
    python: string,
    words: string[],
    log: vscode.LogOutputChannel,
    token: vscode.CancellationToken,
  ): Promise<void> {
    return new Promise((resolve, reject) => {
      if (token.isCancellationRequested) {
        throw new vscode.CancellationError();
      }
      const child = spawn(python, ["-I", "-u", ...words], { cwd: path.dirname(this.environment), windowsHide: true });
      const cancelling = token.onCancellationRequested(() => child.kill());
      const lines: string[] = [];
      for (const input of [child.stdout, child.stderr]) {
        createInterface({ input }).on("line", (line) => {
          lines.push(line.trim());
          log.info(line);
        });
      }
      child.on("error", reject).on("close", (code) => {
        cancelling.dispose();
        if (code === 0) {
          resolve();
        } else {
          const cause = CAUSES.map((pattern) => lines.find((line) => pattern.test(line))).find(Boolean);
          reject(new Error((cause ?? lines.at(-1))?.replace(/^error: /i, "")));
        }
      });
    });
  }
}
