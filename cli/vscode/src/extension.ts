// Starts `sutra-cli lsp`, and asks it which JSON files are its own. All meaning comes from the server.
import { execFile } from "node:child_process";
import * as path from "node:path";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const LANGUAGE = "sutra";
/** A JSON file with none of these keys cannot be ours, so it need not start the server. */
const TELLING_KEY = /"(tree|if|action|task|sequence|selector|conditions|subtrees|behaviors|states|values|functions|maps|on|entities)"\s*:|(rules|scenario)\.schema\.json|"\$vocabulary"/;

let client: Promise<LanguageClient | undefined> | undefined;
/** Once a file has been ours, a change of its language is the user's own choice. */
const claimed = new Set<string>();

function program(): string {
  const setting = vscode.workspace.getConfiguration("sutra").get<string>("path") || "sutra-cli";
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  return folder && path.basename(setting) !== setting ? path.resolve(folder, setting) : setting;
}

function run(args: string[], cwd?: string, signal?: AbortSignal): Promise<{ passed: boolean; text: string; last: string }> {
  return new Promise((resolve) => {
    execFile(program(), args, { cwd, signal, maxBuffer: Infinity }, (error, stdout, stderr) => {
      resolve({ passed: !error, text: stderr + stdout, last: stdout.trimEnd().split("\n").at(-1) || (error?.message ?? "") });
    });
  });
}

async function start(): Promise<LanguageClient | undefined> {
  if (!(await run(["lsp", "--help"])).passed) return undefined;
  const started = new LanguageClient(LANGUAGE, "Sutra", { command: program(), args: ["lsp"] }, {
    documentSelector: [{ language: LANGUAGE, scheme: "file" }, { language: LANGUAGE, scheme: "untitled" }],
  });
  await started.start();
  return started;
}

async function stop(): Promise<void> {
  const old = client;
  client = undefined;
  await (await old)?.dispose();
}

let hasWarned = false;

async function warnOfMissingProgram(): Promise<void> {
  if (hasWarned) return;
  hasWarned = true;
  const message = `Sutra cannot run "${program()} lsp". Install sutra-cli, or give its path in the setting sutra.path.`;
  if (await vscode.window.showErrorMessage(message, "Open Settings"))
    await vscode.commands.executeCommand("workbench.action.openSettings", "sutra.path");
}

async function consider(document: vscode.TextDocument): Promise<void> {
  const uri = document.uri.toString();
  if (document.languageId === LANGUAGE) {
    claimed.add(uri);
    if (!(await (client ??= start()))) await warnOfMissingProgram();
    return;
  }
  const isJson = document.languageId === "json" || document.languageId === "jsonc";
  if (!isJson || document.uri.scheme !== "file" || claimed.has(uri) || !TELLING_KEY.test(document.getText())) return;
  const server = await (client ??= start());
  if (!server && /rules\.schema\.json|"\$vocabulary"/.test(document.getText())) await warnOfMissingProgram();
  if (await server?.sendRequest<boolean>("sutra/recognizes", { uri, text: document.getText() }))
    await vscode.languages.setTextDocumentLanguage(document, LANGUAGE);
}

async function runScenarios(output: vscode.OutputChannel, file = vscode.window.activeTextEditor?.document.uri): Promise<void> {
  const server = await (client ??= start());
  if (!server || !file) return;
  // The command reads files from disk.
  for (const document of vscode.workspace.textDocuments) {
    if (document.languageId === LANGUAGE && document.isDirty && !document.isUntitled) await document.save();
  }
  const found = await server.sendRequest<string[]>("sutra/scenarios", { textDocument: { uri: file.toString() } });
  if (found.length === 0) {
    void vscode.window.showWarningMessage('No scenario plays this file. A scenario names it under "rules".');
    return;
  }
  const folder = vscode.workspace.getWorkspaceFolder(file)?.uri.fsPath ?? path.dirname(file.fsPath);
  const files = found.map((uri) => path.relative(folder, vscode.Uri.parse(uri).fsPath));
  const result = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Running scenarios", cancellable: true },
    (_, token) => {
      const stopper = new AbortController();
      token.onCancellationRequested(() => stopper.abort());
      return run(["test", "--", ...files], folder, stopper.signal);
    },
  );
  output.replace(result.text);
  if (!result.passed) output.show(true);
  void (result.passed ? vscode.window.showInformationMessage : vscode.window.showErrorMessage)(`Sutra: ${result.last}`);
}

export function activate(context: vscode.ExtensionContext): void {
  const output = vscode.window.createOutputChannel("Sutra Scenarios");
  const considerAll = (): void => vscode.workspace.textDocuments.forEach((document) => void consider(document));
  context.subscriptions.push(
    output,
    vscode.workspace.onDidOpenTextDocument(consider),
    vscode.workspace.onDidSaveTextDocument(consider),
    // A change of language closes a document and opens it again, and only a real closing ends our claim.
    vscode.workspace.onDidCloseTextDocument((document) => document.isClosed && claimed.delete(document.uri.toString())),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (!change.affectsConfiguration("sutra.path")) return;
      await stop();
      hasWarned = false;
      considerAll();
    }),
    vscode.commands.registerCommand("sutra.runScenarios", (file?: vscode.Uri) => runScenarios(output, file)),
  );
  considerAll();
}

export const deactivate = stop;
