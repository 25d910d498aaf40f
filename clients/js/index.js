// The package's entry. A page may import either file by itself.

export * from "./kibitzer.js";
export { CHANCE, Rules } from "./rules.js";
