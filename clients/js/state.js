// A game's fields as JSON, and back. docs/clients.md has the notation.
//
// Fields that are JSON already stay as they are. The others are *packed*, and the field `$` lists their names.

/** @type {any[]} */
const TYPED_ARRAYS = [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array];
TYPED_ARRAYS.push(Float32Array, Float64Array, BigInt64Array, BigUint64Array);
const HOLE = "$hole";
/** @type {Record<string, unknown>} */
const WORDS = { $undefined: undefined, $Infinity: Infinity, "$-Infinity": -Infinity, $NaN: NaN };

/** @typedef {Map<string, Function>} Classes */
/** For each game, the classes that its states may name: those met in a state, and those that its code reaches. */
const [met, reached] = /** @type {WeakMap<Function, Classes>[]} */ ([new WeakMap(), new WeakMap()]);
/** The states that hold a Set. Its order is an accident, and so may be that of the moves. */
export const unordered = new WeakSet();

/** @param {Function} rules @param {Function[]} classes */
export function noteClasses(rules, classes) {
  const names = classes.map(({ name }) => name);
  const unique = classes.filter(({ name }) => names.indexOf(name) === names.lastIndexOf(name));
  reached.set(rules, new Map(unique.map((each) => [each.name, each])));
}

/** Whether JSON gives it back as it is. @param {any} value @returns {boolean} */
export function isPlain(value, depth = 0) {
  if (typeof value === "number") return Number.isFinite(value);
  if (typeof value !== "object") return typeof value === "string" || typeof value === "boolean";
  if (value === null) return true;
  if (depth > 200) return false;
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) if (!isPlain(value[i], depth + 1)) return false;
    return value.constructor === Array;
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) return false;
  for (const key in value) if (!isPlain(value[key], depth + 1)) return false;
  return true;
}

/** An object's fields as JSON. @param {Function} rules @param {any} object @returns {Record<string, any>} */
export function saveFields(rules, object) {
  const state = { ...object };
  let packer;
  for (const name in state) {
    if (state[name] === undefined || isPlain(state[name])) continue;
    state[name] = (packer ??= new Packer(rules, object)).packWhole(state[name], name);
    packer.names.push(name);
  }
  if (packer) state.$ = packer.names;
  if (packer?.hasSet) unordered.add(state);
  return state;
}

/** Gives `object` the fields of a state. @template {object} T @param {Function} rules @param {T} object @param {any} state */
export function loadFields(rules, object, state) {
  if (!Array.isArray(state?.$)) return Object.assign(object, state);
  const [{ $: names, ...fields }, instances] = [state, [object]];
  for (const name of names) fields[name] = unpack(fields[name], rules, instances);
  return Object.assign(object, fields);
}

/** Any value as JSON, for comparing. @param {Function} rules @param {unknown} value @param {string} name */
export const packed = (rules, value, name) => (isPlain(value) ? value : new Packer(rules, {}).packWhole(value, name));

/** Where a client has written a list, makes it the Set or typed array that a new game has. @param {any} game @param {any} fresh */
export function adoptTypes(game, fresh) {
  for (const [name, usual] of Object.entries(fresh)) {
    const kind = [Set, ...TYPED_ARRAYS].find((kind) => usual?.constructor === kind);
    if (kind && Array.isArray(game[name])) game[name] = new kind(game[name]);
  }
}

class Unsavable extends Error {}

class Packer {
  /** @type {string[]} */
  names = [];
  hasSet = false;
  #classes;
  /** An instance is written once, and after that by its number. @type {Map<object, number>} */
  #numbers;

  /** @param {Function} rules @param {object} game */
  constructor(rules, game) {
    this.#classes = met.get(rules) ?? new Map();
    met.set(rules, this.#classes);
    this.#numbers = new Map([[game, 0]]);
  }

  /** @param {unknown} value @param {string} name */
  packWhole(value, name) {
    try {
      return this.#pack(value);
    } catch (error) {
      if (!(error instanceof Unsavable || error instanceof RangeError)) throw error;
      const what = error instanceof Unsavable ? error.message : "itself, or objects that are nested too deeply";
      throw new TypeError(
        `the field \`${name}\` holds ${what}, which cannot be part of a state: keep it outside the instance, or write \`save\` and \`load\``,
        { cause: error },
      );
    }
  }

  /** @param {any} value @returns {any} */
  #pack(value) {
    if (typeof value === "string") return value.startsWith("$") ? `$${value}` : value;
    if (typeof value === "bigint") return `$${value}n`;
    if (value === undefined || (typeof value === "number" && !Number.isFinite(value))) return `$${value}`;
    if (typeof value === "function" || typeof value === "symbol") throw new Unsavable(`a ${typeof value}`);
    if (typeof value !== "object" || value === null) return value;
    const prototype = Object.getPrototypeOf(value);
    if (prototype === Array.prototype || prototype === Map.prototype || prototype === Set.prototype) {
      return this.#items(value);
    }
    if (prototype === Object.prototype || prototype === null) {
      const entries = Object.entries(value).map(([key, each]) => [key, this.#pack(each)]);
      if (prototype === null) return { $bare: entries };
      return entries.some(([key]) => key.startsWith("$")) ? { $object: entries } : Object.fromEntries(entries);
    }
    const kind = prototype.constructor;
    if (TYPED_ARRAYS.includes(kind)) return { [`$${kind.name}`]: Array.from(value, (each) => this.#pack(each)) };
    return kind === Date ? { $Date: value.getTime() } : this.#instance(value, kind);
  }

  /** @param {unknown[] | Map<unknown, unknown> | Set<unknown>} items */
  #items(items) {
    if (Array.isArray(items)) return Array.from(items, (each, index) => (index in items ? this.#pack(each) : HOLE));
    if (items instanceof Map) return { $Map: Array.from(items, (pair) => this.#pack(pair)) };
    // Instances are numbered as they are written, so their order must be settled first.
    const numbers = this.#numbers;
    const keyed = Array.from(items, (each) => {
      if (typeof each === "object") this.#numbers = new Map(numbers);
      return { each, key: typeof each === "number" ? each : JSON.stringify(this.#pack(each)) };
    });
    [this.#numbers, this.hasSet] = [numbers, true];
    return { $Set: keyed.sort((a, b) => compare(a.key, b.key)).map(({ each }) => this.#pack(each)) };
  }

  /** @param {any} value @param {Function} kind */
  #instance(value, kind) {
    if (this.#numbers.has(value)) return { $same: this.#numbers.get(value) };
    const hasItems = Array.isArray(value) || value instanceof Map || value instanceof Set;
    if (!hasItems && Object.prototype.toString.call(value) !== "[object Object]") throw new Unsavable(`a ${kind.name}`);
    if (!this.#classes.has(kind.name)) this.#admit(kind);
    if (this.#classes.get(kind.name) !== kind) throw new Unsavable(`one of two classes named "${kind.name}"`);
    this.#numbers.set(value, this.#numbers.size);
    const items = hasItems ? { $items: this.#items(value) } : {};
    const keys = Object.keys(value).filter((key) => !(Array.isArray(value) && /^\d+$/.test(key)));
    const pair = (/** @type {string} */ key) => [key.startsWith("$") ? `$${key}` : key, this.#pack(value[key])];
    return { $: kind.name, ...items, ...Object.fromEntries(keys.map(pair)) };
  }

  /** @param {Function} kind */
  #admit(kind) {
    if (/\bthis\.#/.test(String(kind))) throw new Unsavable(`a ${kind.name}, with #private members`);
    this.#classes.set(kind.name, kind);
  }
}

/** Numbers come before text. @param {number | string} a @param {number | string} b */
export const compare = (a, b) => (typeof a === typeof b ? +(a > b) - +(a < b) : typeof a === "number" ? -1 : 1);

/**
 * No constructor runs, and only the game's own classes can be named.
 * @param {any} value @param {any} rules @param {object[]} instances @returns {any}
 */
export function unpack(value, rules, instances) {
  const inner = (/** @type {unknown} */ each) => unpack(each, rules, instances);
  if (typeof value === "string" && value.startsWith("$")) {
    return value.startsWith("$$")
      ? value.slice(1)
      : Object.hasOwn(WORDS, value)
        ? WORDS[value]
        : BigInt(value.slice(1, -1));
  }
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    const items = value.map((each) => (each === HOLE ? undefined : inner(each)));
    value.forEach((each, index) => each === HOLE && delete items[index]);
    return items;
  }
  const fieldsOf = (/** @type {[string, unknown][]} */ pairs) =>
    Object.fromEntries(pairs.map(([key, each]) => [key, inner(each)]));
  const tag = "$" in value ? "$" : Object.keys(value).find((key) => key.startsWith("$"));
  if (tag === undefined) return fieldsOf(Object.entries(value));
  const kind = [Map, Set, Date, ...TYPED_ARRAYS].find(({ name }) => tag === `$${name}`);
  if (kind) return new kind(kind === Date ? value[tag] : inner([...value[tag]]));
  if (tag === "$same") return instances[Number(value[tag])];
  if (tag === "$object") return fieldsOf(value[tag]);
  if (tag === "$bare") return Object.assign(Object.create(null), fieldsOf(value[tag]));
  const { $: name, $items: items, ...fields } = value;
  const listed = rules.classes?.find((/** @type {Function} */ each) => each.name === name);
  const prototype = (met.get(rules)?.get(name) ?? listed ?? reached.get(rules)?.get(name))?.prototype;
  if (!prototype)
    throw new RangeError(`the state names the class ${JSON.stringify(name)}: list it in \`static classes\``);
  const place = instances.push(Object.create(prototype)) - 1;
  if (items) instances[place] = Object.setPrototypeOf(Object(inner(items)), prototype);
  for (const [key, each] of Object.entries(fields)) {
    const field = { value: inner(each), writable: true, enumerable: true, configurable: true };
    Object.defineProperty(instances[place], key.replace(/^\$/, ""), field);
  }
  return instances[place];
}
