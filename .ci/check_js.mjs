// Run ESLint and TypeScript's `checkJs` on every script that unchecked-js.txt does not list.
//
// The `tsc` command would also report on the listed files that a checked one imports, so the
// compiler is called as a library, and asked about the checked files only.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { ESLint } from "eslint";
import ts from "typescript";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

// The example game imports an engine that is not committed. Its types are those of the source.
const EXPORTED = "./engine/tilelab.js";
const EXPORTED_SOURCE = "../../src/tilelab/_export/runtime/tilelab.js";

const exempt = new Set(readFileSync(".ci/unchecked-js.txt", "utf8").split(/\r?\n/));
const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
const files = execFileSync("git", listing, { encoding: "utf8" })
  .split("\0")
  .filter((file) => /\.[cm]?js$/.test(file) && !exempt.has(file) && existsSync(file));

async function passesLint() {
  const eslint = new ESLint();
  const results = await eslint.lintFiles(files);
  process.stdout.write(await (await eslint.loadFormatter()).format(results));
  return results.every(({ messages }) => messages.length === 0);
}

function passesTypeCheck() {
  const { compilerOptions } = JSON.parse(readFileSync("tsconfig.json", "utf8"));
  const { options, errors } = ts.convertCompilerOptionsFromJson(compilerOptions, ".");
  const host = ts.createCompilerHost(options);
  host.resolveModuleNameLiterals = (literals, importer) =>
    literals.map(({ text }) =>
      ts.resolveModuleName(text === EXPORTED ? EXPORTED_SOURCE : text, importer, options, host),
    );
  const program = ts.createProgram(files, options, host);
  const faults = ts.sortAndDeduplicateDiagnostics([
    ...errors,
    ...files.flatMap((file) => ts.getPreEmitDiagnostics(program, program.getSourceFile(file))),
  ]);
  process.stdout.write(ts.formatDiagnostics(faults, host));
  return faults.length === 0;
}

if ([await passesLint(), passesTypeCheck()].includes(false)) process.exitCode = 1;
else console.log(`${files.length} scripts pass ESLint and the type check.`);
