/**
 * A deep copy, many times quicker than `structuredClone`. Unlike that, it keeps each object's class.
 * @template T @param {T} value @returns {T}
 */
export function copy(value) {
  if (typeof value !== "object" || value === null) return value;
  /** @type {any} */
  let result;
  if (Array.isArray(value)) {
    result = value.slice();
    for (let i = 0; i < result.length; i++) if (typeof result[i] === "object") result[i] = copy(result[i]);
  } else if (value.constructor === Object) {
    result = { ...value };
    for (const key in result) if (typeof result[key] === "object") result[key] = copy(result[key]);
  } else if (value instanceof Map || value instanceof Set) {
    result = Reflect.construct(value instanceof Map ? Map : Set, [copy([...value])], value.constructor);
  } else if (ArrayBuffer.isView(value) || value instanceof Date) {
    result = Reflect.construct(value.constructor, [value]);
  } else {
    result = Object.setPrototypeOf(Object.fromEntries(copy(Object.entries(value))), Object.getPrototypeOf(value));
  }
  return result;
}
