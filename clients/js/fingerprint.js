// A hash of rules as they are loaded: their source text, and every value that it can reach.
//
// The language hides a function's variables, such as a module's constants. Node's inspector shows them.

import { noteClasses } from "./state.js";

/** A class that an adapter makes names here what it was made from, since this package's code is not followed. */
export const SOURCES = Symbol("sources");

const OWN_FILES =
  "kibitzer.js host.js rules.js search.js model.js state.js moves.js nodes.js hidden.js check.js boardgame.js boardgame/"
    .split(" ")
    .map((name) => import.meta.url?.replace(/[^/]*$/, name));
const HANDOVER = "kibitzer.handover";
const NAME = /(?<![\p{ID_Continue}$])[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const PROPERTY_ACCESS = /(?<![.\d])\.[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;

/** Whether a script is part of this package. @param {string} url */
export const isOwnFile = (url) => OWN_FILES.some((own) => url.startsWith(own));

/**
 * Null where the runtime has no inspector for its own code, as in a browser.
 * @param {Function} rules @returns {string | null}
 */
export function fingerprint(rules) {
  /** @type {Mirror | undefined} */
  let mirror;
  try {
    mirror = new Mirror();
    return hash(rules, mirror);
  } catch {
    return null;
  } finally {
    mirror?.close();
  }
}

/** Where a class first sets a field, in brackets, if the inspector can tell. @param {Function} rules @param {string} name @returns {string} */
export function placeOf(rules, name) {
  /** @type {Mirror | undefined} */
  let mirror;
  try {
    const sets = new RegExp(`(this\\.|^\\s*)${name.replace(/\W/g, ".")}\\s*=(?!=)`);
    const offset = String(rules)
      .split("\n")
      .findIndex((line) => sets.test(line));
    if (offset < 0) return rules.name ? placeOf(Object.getPrototypeOf(rules), name) : "";
    const { script, line } = (mirror = new Mirror()).reflect(rules);
    // A class's place is that of its constructor, if it has one.
    const header = Math.max(
      0,
      String(rules)
        .split("\n")
        .findIndex((text) => /^\s*constructor\s*\(/.test(text)),
    );
    return script ? ` (${script.url.split("/").at(-1)}, line ${line - header + offset + 1})` : "";
  } catch {
    return "";
  } finally {
    mirror?.close();
  }
}

/** @param {Function} rules @param {Mirror} mirror */
function hash(rules, mirror) {
  const digest = process.getBuiltinModule("node:crypto").createHash("sha256");
  // The project's location must not count.
  const folder = process.getBuiltinModule("node:path").resolve(process.argv[1] ?? "-", "..");
  // The packages of the class and its bases are the author's, even if they are installed.
  const home = [];
  for (let each = rules; each; each = Object.getPrototypeOf(each))
    home.push(packageOf(mirror.reflect(each).script?.url));
  /** @type {Map<unknown, number>} */
  const seen = new Map();
  // A board of linked cells is too deep for recursion.
  /** @type {unknown[]} */
  const stack = [rules];
  while (stack.length > 0) {
    const value = stack.pop();
    if (typeof value === "string") digest.update(JSON.stringify(value.replaceAll(folder, "")));
    else if (Object(value) !== value) digest.update(`${typeof value} ${String(value)};`);
    else if (seen.has(value)) digest.update(`#${seen.get(value)};`);
    else {
      seen.set(value, seen.size);
      const parts = typeof value === "function" ? functionParts(value, mirror, home) : objectParts(value, mirror);
      digest.update(`[${parts.length};`);
      for (const part of parts) stack.push(part);
    }
  }
  // A state may name any of these, though this copy of the host has never made one.
  const isClass = (/** @type {any} */ each) =>
    typeof each === "function" && each.prototype && mirror.reflect(each).script?.url.startsWith("node:") === false;
  noteClasses(rules, /** @type {Function[]} */ ([...seen.keys()].filter(isClass)));
  return digest.digest("hex").slice(0, 32);
}

/** The folder of the installed package that a script is in, or else "". */
const packageOf = (url = "") => /.*[/\\]node_modules[/\\](@[^/\\]*[/\\])?[^/\\]*/.exec(url)?.[0] ?? "";

/** @param {any} method @param {Mirror} mirror @param {string[]} home The author's packages. @returns {unknown[]} */
function functionParts(method, mirror, home) {
  const source = Function.prototype.toString.call(method);
  const { script, hidden, scopes } = mirror.reflect(method);
  if (!script) return [source, ...hidden];
  if (script.url.startsWith("node:")) return [method.name];
  if (isOwnFile(script.url)) return [source, script.hash, method[SOURCES], method.players, method.longestPlayout];
  const variables = new Set(source.replace(PROPERTY_ACCESS, "").match(NAME));
  // A library's file stands for its top level, which may hold random seeds. Its inner scopes hold the author's options.
  if (packageOf(script.url) && !home.includes(packageOf(script.url))) {
    return [source, script.hash, mirror.read(scopes.slice(0, -1), variables)];
  }
  const names = new Set(source.match(NAME));
  const globals = Object.keys(globalThis).filter((name) => variables.has(name));
  return [
    source.replaceAll("\r\n", "\n"),
    mirror.read(scopes, variables),
    globals.map((name) => Object.getOwnPropertyDescriptor(globalThis, name)?.value),
    names.has("argv") && process.argv.slice(2),
    names.has("env") && [...names].map((name) => process.env[name]),
    Object.getPrototypeOf(method),
    ...hidden,
    ...members(method),
  ];
}

/** @param {any} object @param {Mirror} mirror @returns {unknown[]} */
function objectParts(object, mirror) {
  if (object === globalThis || object === process) return [];
  if (ArrayBuffer.isView(object)) {
    return [object.constructor.name, Buffer.from(object.buffer, object.byteOffset, object.byteLength).toString("hex")];
  }
  const prototype = Object.getPrototypeOf(object);
  if (prototype === Array.prototype) return object.every(Number.isFinite) ? [null, object.join()] : [0, ...object];
  if (prototype === Object.prototype || prototype === null) return members(object);
  // Node's own objects, such as streams and timers, differ in each process.
  if (mirror.reflect(prototype.constructor ?? Object).script?.url.startsWith("node:")) return [];
  const contents = object instanceof Map || object instanceof Set || Array.isArray(object) ? [...object] : [];
  const text = object instanceof RegExp ? String(object) : object instanceof Date && object.getTime();
  return [prototype, contents, text, ...mirror.reflect(object).hidden, ...members(object)];
}

/** An object's keys and values, with getters in place of what they would return. @param {object} object */
function members(object) {
  return Reflect.ownKeys(object).flatMap((key) => {
    const { value, get } = Object.getOwnPropertyDescriptor(object, key) ?? {};
    return [key, get ?? value];
  });
}

/** What only a debugger can see of this thread's values. Within one thread, the inspector answers at once. */
class Mirror {
  #inspector = process.getBuiltinModule("node:inspector");
  #session = new this.#inspector.Session();
  /** Values cross between the program and the inspector in this array. @type {unknown[]} */
  #tray = [];
  #trayId;
  /** @type {Map<string, {url: string, hash: string}>} */
  #scripts = new Map();
  /** @type {Map<object, ReturnType<Mirror["reflect"]>>} */
  #reflections = new Map();

  constructor() {
    this.#session.connect();
    this.#session.on("Debugger.scriptParsed", ({ params }) => this.#scripts.set(params.scriptId, params));
    this.#ask("Debugger.enable");
    this.#ask("Debugger.disable");
    // Not on `globalThis`, which a test runner may have replaced.
    Reflect.set(this.#inspector, HANDOVER, this.#tray);
    const expression = `process.getBuiltinModule("node:inspector")["${HANDOVER}"]`;
    this.#trayId = this.#ask("Runtime.evaluate", { expression }).result.objectId;
    Reflect.deleteProperty(this.#inspector, HANDOVER);
  }

  close() {
    this.#session.disconnect();
  }

  /**
   * A function's script and scopes, innermost first, and any object's private fields or bound arguments.
   * @param {object} object @returns {{script?: {url: string, hash: string}, line: number, scopes: string[], hidden: unknown[]}}
   */
  reflect(object) {
    const known = this.#reflections.get(object);
    if (known) return known;
    this.#tray[0] = object;
    const { objectId } = this.#call("function () { return this[0]; }", []);
    const { internalProperties = [], privateProperties = [] } = this.#properties(objectId);
    const internal = Object.fromEntries(internalProperties.map((/** @type {any} */ each) => [each.name, each.value]));
    const bound = ["[[TargetFunction]]", "[[BoundThis]]", "[[BoundArgs]]", "[[Target]]", "[[Handler]]"];
    const hidden = [
      ...privateProperties.map((/** @type {any} */ each) => each.value),
      ...bound.map((n) => internal[n]),
    ];
    /** @type {any[]} */
    const scopes = internal["[[Scopes]]"] ? this.#properties(internal["[[Scopes]]"].objectId).result : [];
    const reflection = {
      script: this.#scripts.get(internal["[[FunctionLocation]]"]?.value.scriptId),
      line: internal["[[FunctionLocation]]"]?.value.lineNumber,
      scopes: scopes.flatMap(({ value }) => (value.description === "Global" ? [] : (value.objectId ?? []))),
      hidden: this.#values(hidden.filter(Boolean)),
    };
    this.#reflections.set(object, reflection);
    return reflection;
  }

  /** The values of those names that some scopes define. @param {string[]} scopes @param {Set<string>} names */
  read(scopes, names) {
    const variables = scopes.flatMap((scope) => this.#properties(scope).result).reverse();
    const innermost = new Map(variables.map(({ name, value }) => [name, value]));
    return this.#values([...names].flatMap((name) => innermost.get(name) ?? []));
  }

  /** Turns the inspector's descriptions into the values themselves. @param {any[]} remotes */
  #values(remotes) {
    if (remotes.length === 0) return [];
    this.#call("function (...values) { this[0] = values; }", remotes);
    return /** @type {unknown[]} */ (this.#tray[0]);
  }

  /** @param {string} functionDeclaration @param {any[]} remotes */
  #call(functionDeclaration, remotes) {
    const params = { objectId: this.#trayId, functionDeclaration, arguments: remotes };
    return this.#ask("Runtime.callFunctionOn", params).result;
  }

  /** @param {string} objectId */
  #properties(objectId) {
    return this.#ask("Runtime.getProperties", { objectId, ownProperties: true });
  }

  /** @param {string} method @param {object} [params] @returns {any} */
  #ask(method, params) {
    /** @type {{error?: unknown, result?: any}} */
    let answer = {};
    this.#session.post(method, params, (error, result) => (answer = { error, result }));
    if (!answer.result || answer.result.exceptionDetails) throw answer.error ?? new Error(`${method} failed`);
    return answer.result;
  }
}
