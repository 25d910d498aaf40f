// A learned model's file, which travels in base64 (Node only).

import { readFile, stat } from "node:fs/promises";
import { replace } from "./files.js";

const MAX_BYTES = 6_000_000;

/** Undefined if there is none yet. @param {string} path */
export async function readModel(path) {
  const { size } = await stat(path).catch((error) => (error.code === "ENOENT" ? { size: 0 } : Promise.reject(error)));
  if (size > MAX_BYTES) throw new RangeError(`${path} is larger than a model can be, which is ${MAX_BYTES / 1e6} MB`);
  return size > 0 ? readFile(path, "base64") : undefined;
}

/** @param {string} path @param {string} model */
export const writeModel = (path, model) => replace(path, Buffer.from(model, "base64"));
