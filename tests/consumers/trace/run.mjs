// Runs the trace's WebAssembly build. A wrong digest panics, which traps and fails this script.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
process.exitCode = instance.exports.main(0, 0);
console.log("the trace is the same on wasm32");
