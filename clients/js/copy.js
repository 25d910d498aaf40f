/**
 * A deep copy of JSON values, many times quicker than `structuredClone`.
 * @template T @param {T} value @returns {T}
 */
export function copy(value) {
  if (typeof value !== "object" || value === null) return value;
  /** @type {any} */
  let result;
  if (Array.isArray(value)) {
    result = value.slice();
    for (let i = 0; i < result.length; i++) if (typeof result[i] === "object") result[i] = copy(result[i]);
  } else {
    result = { ...value };
    for (const key in result) if (typeof result[key] === "object") result[key] = copy(result[key]);
  }
  return result;
}
