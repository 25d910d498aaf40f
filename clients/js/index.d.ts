// Generated from index.js by `npm run types`. Do not edit.
export * from "./kibitzer.js";
export { CHANCE, Rules } from "./rules.js";
