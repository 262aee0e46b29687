// Runs the program, and reports its output and its end to the server.
import { addFiles } from "./files.js";

// Synchronous, so that output keeps its order and survives a hang.
function post(path, body) {
  const request = new XMLHttpRequest();
  request.open("POST", `../${path}`, false);
  request.send(body);
}

function fail(error) {
  post("write/2", `${error?.stack ?? error}\n`);
  post("exit/1");
}

addEventListener("error", (event) => fail(event.error));
addEventListener("unhandledrejection", (event) => fail(event.reason));
fetch("../alive").catch(() => {});
addFiles(globalThis.fs, (fd, bytes) => post(`write/${fd}`, bytes));

const go = Object.assign(new globalThis.Go(), await (await fetch("../process")).json());
go.exit = (code) => post(`exit/${code}`);
const { instance } = await WebAssembly.instantiateStreaming(fetch("../program.wasm"), go.importObject);
globalThis.tilematMemory = instance.exports.mem; // for the CPU back end's SIMD routines
await go.run(instance);
