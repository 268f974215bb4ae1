import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { BundledServer } from "./environment";
import { findPython, findServer } from "./locate";
import { commandRemedy, type Details, report } from "./messages";

export const BYTECODE_SCHEME = "mlir-lsp-bytecode";
/** Not the stages of a pipeline, nor the old side of a Git diff. */
const SCHEMES = ["file", "untitled", "vscode-notebook-cell", BYTECODE_SCHEME];
const RESTARTING_SETTINGS = ["mlirLsp.serverPath", "mlirLsp.pythonPath"];

export function isServed(document: vscode.TextDocument): boolean {
  return document.languageId === "mlir" && SCHEMES.includes(document.uri.scheme);
}

class Client extends lsp.LanguageClient {
  /** We report a failure to start ourselves, once. */
  override error(message: string, data?: unknown, showNotification: boolean | "force" = true): void {
    super.error(message, data, this.initializeResult ? showNotification : false);
  }

  /** A server that crashes is started again, but not one that never got going. */
  override createDefaultErrorHandler(maxRestartCount?: number): lsp.ErrorHandler {
    const usual = super.createDefaultErrorHandler(maxRestartCount);
    return {
      error: (...details) =>
        this.initializeResult ? usual.error(...details) : { action: lsp.ErrorAction.Continue, handled: true },
      closed: () => (this.initializeResult ? usual.closed() : { action: lsp.CloseAction.DoNotRestart, handled: true }),
    };
  }

  /** The official extension registers the server's commands if it runs mlir-lsp too, and a name can be taken once. */
  override registerFeature(feature: lsp.StaticFeature | lsp.DynamicFeature<unknown>): void {
    if (!("registrationType" in feature && feature.registrationType.method === lsp.ExecuteCommandRequest.method)) {
      super.registerFeature(feature);
    }
  }
}

export function optTool(): string {
  return vscode.workspace.isTrusted ? vscode.workspace.getConfiguration("mlirLsp").get("optTool", "") : "";
}

function toolSettings(): object {
  const optToolTimeout = vscode.workspace.getConfiguration("mlirLsp").get("optToolTimeout", 30);
  return { mlirLsp: { optTool: optTool(), optToolTimeout } };
}

/** The server's process, across restarts. */
export class Server implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel("mlir-lsp", { log: true });
  readonly middleware: lsp.Middleware = {};
  state: "starting" | "running" | "stopped" = "starting";
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeState = this.changed.event;
  private readonly listeners = new Map<string, (params: never) => void>();
  private current: Client | undefined;
  private bundled: BundledServer | undefined;
  private latest = Promise.resolve();
  private installing: Promise<boolean> | undefined;

  constructor(private readonly context: vscode.ExtensionContext) {}

  get canInstall(): boolean {
    return this.bundled?.isComplete === false;
  }

  listen(method: string, listener: (params: never) => void): void {
    this.listeners.set(method, listener);
  }

  /** One after another, so that two servers never run at once. */
  restart(): Promise<void> {
    this.latest = this.latest
      .then(() => this.start())
      .catch((error: unknown) => {
        this.setState("stopped");
        void report(error, this.log, commandRemedy("Try Again", "mlirLsp.restart"));
      });
    return this.latest;
  }

  async followSettings(change: vscode.ConfigurationChangeEvent): Promise<void> {
    if (RESTARTING_SETTINGS.some((key) => change.affectsConfiguration(key))) {
      await this.restart();
    } else if (change.affectsConfiguration("mlirLsp") && this.current?.isRunning()) {
      await this.current.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings: toolSettings() });
    }
  }

  async client(): Promise<lsp.LanguageClient> {
    await this.latest;
    if (!this.current?.isRunning()) {
      throw new Error("The server is not running. Try 'mlir-lsp: Restart Server'.");
    }
    return this.current;
  }

  async request<Answer>(method: string, params: object): Promise<Answer> {
    return (await this.client()).sendRequest<Answer>(method, params).catch((error: unknown) => {
      const isCutOff = error instanceof lsp.ResponseError && error.code === lsp.ErrorCodes.PendingResponseRejected;
      throw isCutOff ? new Error("The server stopped before it could answer.") : error;
    });
  }

  execute<Answer>(command: string, argument: object = {}): Promise<Answer> {
    return this.request(lsp.ExecuteCommandRequest.method, { command, arguments: [argument] });
  }

  /** If a failure was for lack of a package, offers to install it. True once it is in, and the server has it. */
  async offerInstall({ missingPackage: name }: Details): Promise<boolean> {
    if (!name || !this.canInstall) {
      return false;
    }
    const offer = `This needs ${name}. Install llvmlite, NumPy and islpy in an environment of the extension's own?`;
    return (await vscode.window.showWarningMessage(offer, "Install")) !== undefined && this.install();
  }

  install(): Promise<boolean> {
    return (this.installing ??= this.installAndRestart().finally(() => (this.installing = undefined)));
  }

  async stop(): Promise<void> {
    const stopping = this.current;
    this.current = undefined;
    // A server that has died, or never started, cannot be stopped.
    await stopping?.dispose().catch(() => undefined);
  }

  dispose(): void {
    this.changed.dispose();
    this.log.dispose();
  }

  private async installAndRestart(): Promise<boolean> {
    await this.client();
    if (!this.bundled) {
      throw new Error("The mlir-lsp in use is not the bundled one. Install the packages in its own environment.");
    }
    if (this.bundled.isComplete) {
      void vscode.window.showInformationMessage("llvmlite, NumPy and islpy are installed already.");
      return true;
    }
    if (!(await this.bundled.install(this.log))) {
      return false;
    }
    await this.restart();
    return true;
  }

  private setState(state: Server["state"]): void {
    this.state = state;
    this.changed.fire();
  }

  private async start(): Promise<void> {
    await this.stop();
    this.setState("starting");
    const command = findServer();
    this.bundled = command ? undefined : new BundledServer(this.context, await findPython());
    const executable = this.bundled?.executable ?? { command: command ?? "", args: ["--stdio"] };
    this.log.info(`Starting ${this.bundled ? "the bundled server with " : ""}${executable.command}`);
    const client = new Client("mlirLsp", "mlir-lsp", executable, {
      documentSelector: SCHEMES.map((scheme) => ({ language: "mlir", scheme })),
      outputChannel: this.log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      initializationOptions: () => ({ runOutput: true, status: true, ...toolSettings() }),
      initializationFailedHandler: () => false,
      middleware: this.middleware,
    });
    this.current = client;
    for (const [method, listener] of this.listeners) {
      client.onNotification(method, listener as lsp.GenericNotificationHandler);
    }
    client.onDidChangeState(({ newState }) => {
      if (client === this.current) {
        const otherwise = newState === lsp.State.Starting ? "starting" : "stopped";
        this.setState(newState === lsp.State.Running ? "running" : otherwise);
      }
    });
    // The library may log a failure and return as if all were well.
    await client.start().catch(this.log.error.bind(this.log));
    if (!client.isRunning()) {
      throw new Error(`The server, ${executable.command}, did not start. What it said is in the log.`);
    }
  }
}
