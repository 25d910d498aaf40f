// JSON in the browser's localStorage, which may be blocked, full or damaged.

const PREFIX = "kibitzer.";

/** @param {string} name @returns {any} Null if nothing readable is kept under the name. */
export function readKept(name) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} name @param {unknown} value Null to remove it. @returns {boolean} Whether the browser took it. */
export function keep(name, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** @param {string} start What the names begin with. */
export function keptNames(start) {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX + start) ? key.slice(PREFIX.length) : []));
  } catch {
    return [];
  }
}
