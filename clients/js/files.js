// Writing a user's file (Node only).

import { randomUUID } from "node:crypto";
import { chmod, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

/**
 * Whatever happens, the file is the old one or the new one. It keeps its permissions.
 * @param {string} path @param {string | Buffer} content
 */
export async function replace(path, content) {
  const target = await realpath(path).catch(() => path);
  const [draft, old] = [join(dirname(target), `.kibitzer-${randomUUID()}`), await stat(target).catch(() => null)];
  try {
    await writeFile(draft, content, { mode: old?.mode, flush: true });
    if (old) await chmod(draft, old.mode);
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}
