// A learned model's file, which travels in base64 (Node only).

import { randomUUID } from "node:crypto";
import { readFile, realpath, rename, rm, stat, writeFile } from "node:fs/promises";

const MAX_BYTES = 6_000_000;

/** Undefined if there is none yet. @param {string} path */
export async function readModel(path) {
  const { size } = await stat(path).catch((error) => (error.code === "ENOENT" ? { size: 0 } : Promise.reject(error)));
  if (size > MAX_BYTES) throw new RangeError(`${path} is larger than a model can be, which is ${MAX_BYTES / 1e6} MB`);
  return size > 0 ? readFile(path, "base64") : undefined;
}

/** Whatever happens, the file is the old one or the new one. @param {string} path @param {string} model */
export async function writeModel(path, model) {
  const target = await realpath(path).catch(() => path);
  const draft = `${target}.${randomUUID()}`;
  try {
    await writeFile(draft, model, { encoding: "base64", flush: true });
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}
