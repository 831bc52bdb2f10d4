// The things that a designer does to whole files.
import { documents, inTurn, load, shownDocument } from "../files/documents";
import { openFile } from "../files/navigation";
import { close, openAside, save, tellOfAside } from "../files/saving";
import { ask } from "../server";
import { editor, setEditor, tell } from "../store";
import { focusCanvas } from "./focus";
import { askName, pick } from "./Picker";

export const BLANK_RULES = '{\n  "tree": []\n}\n';

async function askPath(title: string, now = ""): Promise<string | undefined> {
  const path = (await askName(title, now))?.replaceAll("\\", "/").replace(/(?<!\.jsonc?)$/, ".json");
  if (path?.split("/").some((step) => step === "" || step === "." || step === ".."))
    throw new Error("give a path from this folder, such as enemies/guard.json");
  return path;
}

export async function newFile(): Promise<void> {
  const path = await askPath("Name the new rule file");
  if (!path) return;
  if (editor().files[path]) tell(`${path} is there already.`);
  await openFile(path, BLANK_RULES);
  focusCanvas();
}

export async function pickFile(): Promise<void> {
  const path = await pick({
    title: "Open a file",
    options: Object.keys(editor().files).map((value) => ({ value, label: value })),
  });
  if (path) await openFile(path).then(focusCanvas);
}

/** The files that name it are changed and saved at once, so that the disk is never left with a broken link. */
export async function renameFile(): Promise<void> {
  const { path } = editor();
  const to = await askPath("Rename the file", path);
  if (!to || to === path) return;
  if (editor().unsaved.includes(to)) throw new Error(`${to} is there already`);
  const old = documents.get(path);
  await inTurn(async () => {
    const texts = await ask("moveFile", { path, to });
    // Or the watcher of the disk would report it as gone.
    documents.delete(path);
    const failed: string[] = [];
    for (const [name, text] of Object.entries(texts)) {
      const rewritten = load(name).then((file) => (file.setText(text), save(file)));
      if (!(await rewritten.catch(() => false))) failed.push(name);
    }
    const others = Object.keys(texts).filter((name) => name !== to);
    if (failed.length > 0) tell(`It is renamed, but the paths in ${failed.join(", ")} could not be saved.`, true);
    else if (others.length > 0) tell(`Renamed it in ${others.join(", ")} too.`);
  });
  setEditor({ movedFile: [path, to] });
  await openFile(to);
  if (old) await inTurn(() => close(old));
  focusCanvas();
}

export async function deleteFile(): Promise<void> {
  const file = shownDocument();
  if (!file) return;
  const { path } = file;
  const namers = await ask("namers", { path });
  const about = namers.length > 0 ? `${namers.slice(0, 5).join(", ")} will then name a file that is gone` : "";
  const options = [
    { value: false, label: "Keep it" },
    { value: true, label: "Delete it", about },
  ];
  if (!(await pick({ title: `Delete ${path}?`, options }))) return;
  await inTurn(async () => {
    const unsaved = file.text === file.base ? undefined : await ask("putAside", { path, text: file.text });
    const saved = file.base === null ? undefined : await ask("removeFile", { path });
    const files = Object.fromEntries(Object.entries(editor().files).filter(([name]) => name !== path));
    setEditor({ path: "", drawing: undefined, problems: [], files });
    await close(file);
    tellOfAside(`${path} is deleted.`, unsaved ?? saved ?? "", path);
  });
}

export async function pickAside(): Promise<void> {
  const all = (await ask("aside", {})) as string[];
  if (all.length === 0) return tell("Nothing has been put aside.");
  const nameOf = (where: string): string => where.replace(/^.*\/kept-\w+-/, "");
  const where = await pick({
    title: "What was put aside, the newest first",
    options: all.map((value) => ({ value, label: nameOf(value), about: value })),
  });
  const beside = where && Object.keys(editor().files).find((path) => `/${path}`.endsWith(`/${nameOf(where)}`));
  if (where) await openAside(where, beside ?? nameOf(where));
}
