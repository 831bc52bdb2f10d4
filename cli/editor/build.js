// Bundles the page into the folder that is given, with the licences of all that the bundle holds.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { argv } from "node:process";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["page/main.tsx"],
  outdir: argv[2],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
});

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
);
const licences = [...packages].sort().map((folder) => {
  const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  return [`== ${name} (${license})`, ...files.map((file) => readFileSync(join(folder, file), "utf8"))].join("\n");
});
writeFileSync(join(argv[2], "LICENSES.txt"), licences.join("\n"));
