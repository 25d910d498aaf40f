// Writes the package's type declarations: protocol.d.ts from the OpenRPC document, the others from the JSDoc.
// With --check it writes nothing, and fails if any is stale.

import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { compile } from "json-schema-to-typescript";
import ts from "typescript";

/** @param {string} relative */
const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** @param {string} source */
const banner = (source) => `// Generated from ${source} by \`npm run types\`. Do not edit.\n`;

/** @param {[string, unknown][]} fields */
const record = (fields) => ({
  type: "object",
  properties: Object.fromEntries(fields),
  required: fields.map(([name]) => name),
});

/**
 * Beside a reference, a description would make the generator copy the type under a numbered name.
 * @param {string} _key @param {any} value
 */
const bareReferences = (_key, value) => (typeof value?.$ref === "string" ? { $ref: value.$ref } : value);

async function protocolTypes() {
  const text = readFileSync(path("../../../schemas/openrpc.json"), "utf8");
  const document = JSON.parse(text.replaceAll("#/components/schemas/", "#/definitions/"), bareReferences);
  // A hosted game's may be anything, but programs for the built-in games read their fields without a cast.
  const { State, Setup } = document.components.schemas;
  for (const field of [State.properties.rules, State.properties.position, Setup.properties.position])
    field.tsType = "any";
  // An open enum keeps only its known values: types are not checked at run time, and `string` would swallow them.
  for (const name of ["Reason", "Verdict"]) {
    const { anyOf, description } = document.components.schemas[name];
    document.components.schemas[name] = { ...anyOf[0], description };
  }
  /** @type {[any[], any[]]} */
  const [methods, notifications] = [document.methods, document["x-notifications"]];
  /** @param {any} method */
  const signature = (method) =>
    record([
      ["params", method["x-params"]],
      ["result", method.result?.schema ?? { type: "null" }],
    ]);
  /** @type {any} */
  const schema = {
    ...record([
      ["methods", { title: "Methods", ...record(methods.map((method) => [method.name, signature(method)])) }],
      ["notifications", { title: "Notifications", ...record(notifications.map((n) => [n.name, n["x-params"]])) }],
    ]),
    definitions: document.components.schemas,
  };
  const declarations = await compile(schema, "Protocol", {
    bannerComment: banner("schemas/openrpc.json"),
    additionalProperties: false,
    unreachableDefinitions: true,
    ignoreMinAndMaxItems: true,
    style: { printWidth: 120 },
  });
  // Where each game has its own fields, `unknown` values would refuse the games' own interfaces, such as FillRules.
  return declarations.replaceAll(/\{\s+\[k: string\]: unknown;\s+\}/g, "Record<string, any>");
}

const MODULES = ["index", "kibitzer", "rules", "boardgame", "player", "testing"];

/** The declarations of the public modules, by file name. */
function clientTypes() {
  const options = {
    allowJs: true,
    strict: true,
    declaration: true,
    emitDeclarationOnly: true,
    outDir: path("unused"),
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.NodeNext,
    newLine: ts.NewLineKind.LineFeed,
    types: [],
  };
  /** @type {Record<string, string>} */
  const files = {};
  const sources = MODULES.map((module) => path(`../${module}.js`));
  ts.createProgram(sources, options).emit(undefined, (name, text) => {
    const module = basename(name, ".d.ts");
    if (MODULES.includes(module)) files[`${module}.d.ts`] = banner(`${module}.js`) + text;
  });
  return files;
}

for (const [name, text] of Object.entries({ "protocol.d.ts": await protocolTypes(), ...clientTypes() })) {
  const file = path(`../${name}`);
  if (!process.argv.includes("--check")) writeFileSync(file, text);
  else if (readFileSync(file, "utf8").replaceAll("\r\n", "\n") !== text) {
    console.error(`${name} is stale: run \`npm run types\``);
    process.exitCode = 1;
  }
}
