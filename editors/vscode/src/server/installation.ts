import * as vscode from "vscode";
import { background, inform, log } from "../log";
import { executableSetting, workspaceFolders } from "../settings";
import { plain } from "../text";
import { carriedServer, carriedWheel } from "./carried";
import { Environments } from "./environments";
import { configuredExecutable, Launcher } from "./launcher";
import { withSomePython } from "./python";

/** Where the server comes from: a setting, the package itself, the private environment, or PATH. */
export class Installation {
  private readonly storage: string;
  private readonly extension: string;
  /** A package that carries a whole server has none. */
  private readonly environments?: Environments;

  constructor(context: vscode.ExtensionContext) {
    this.storage = context.globalStorageUri.fsPath;
    this.extension = context.extensionPath;
    const wheel = carriedWheel(this.extension);
    this.environments = wheel && new Environments(this.storage, wheel);
  }

  get launcher(): Launcher {
    return new Launcher(this.storage, workspaceFolders());
  }

  async locate(): Promise<{ executable: string } | "outdated" | "missing"> {
    const configured = executableSetting("serverPath");
    if (configured) return { executable: configuredExecutable("serverPath", configured) };
    if (!this.environments) return { executable: carriedServer(this.extension) };
    const own = await this.environments.server();
    if (own) background(this.environments.removeUnused());
    if (!own && (await this.environments.wereSetUp())) return "outdated";
    const executable = own ?? this.launcher.find("concept-search");
    return executable ? { executable } : "missing";
  }

  async askToSetUp(): Promise<boolean> {
    const offer =
      "Concept Search needs its server. Set it up in a private Python environment? pip downloads its libraries once; your code never leaves this computer.";
    return (await vscode.window.showInformationMessage(offer, "Set Up", "Not Now")) === "Set Up";
  }

  /** False if the user cancels. */
  async setUp(): Promise<boolean> {
    const { environments, launcher } = this;
    if (!environments) {
      inform("this package carries its own server, so there is nothing to set up.");
      return true;
    }
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: "Setting up Concept Search",
      cancellable: true,
    };
    return vscode.window.withProgress(options, async (progress, token) => {
      const abort = new AbortController();
      token.onCancellationRequested(() => abort.abort());
      const onLine = (line: string) => {
        log.info(line);
        const [step] = /^(Collecting [\w.-]+|Installing)/.exec(line) ?? [];
        if (step) progress.report({ message: plain(step) });
      };
      try {
        await withSomePython(launcher, executableSetting("pythonPath"), abort.signal, async (python) => {
          log.info(`Setting up the server with Python ${python.version} (${python.executable})`);
          progress.report({ message: `Creating an environment with Python ${python.version}` });
          await environments.install(launcher, python, { signal: abort.signal, onLine });
        });
        return true;
      } catch (error) {
        if (token.isCancellationRequested) return false;
        throw error;
      }
    });
  }
}
