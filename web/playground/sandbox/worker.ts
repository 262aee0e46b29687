// Opens the device, and runs the page's programs on it in turn.
import type { Notice, Order } from "../protocol.js";
import { Channel } from "./channel.js";
import { Devices } from "./devices.js";
import { failure } from "./evaluate.js";
import { limitGPUMemory } from "./gpu-memory.js";
import { LibraryFiles } from "./library-files.js";
import { Program } from "./program.js";

function serve(page: MessagePort): void {
  const tell = (notice: Notice) => {
    page.postMessage(notice);
  };
  const giveUp = (error: unknown) => {
    tell({ kind: "unusable", reason: failure(error).message });
  };
  const library = new LibraryFiles(tell);
  globalThis.fetch = (resource) => library.fetch(resource);
  limitGPUMemory();
  let opening: Promise<Devices> | undefined;
  let program: Program | undefined;

  async function obey(order: Order): Promise<void> {
    if (order.kind === "file") {
      library.receive(order.file, order.content);
    } else if (order.kind === "open") {
      opening = Devices.open(order.choice, order.hadGPU);
      await opening;
    } else if (order.kind === "end") {
      program?.end();
      program = undefined;
      tell({ kind: "ended" });
    } else if (opening) {
      const devices = await opening;
      program = new Program(new Channel(order.port), devices, await devices.begin());
      await program.run(order.job);
    }
  }

  page.onmessage = ({ data: order }: MessageEvent<Order>) => {
    obey(order).catch(giveUp);
  };
}

onmessage = ({ ports: [port] }: MessageEvent) => {
  onmessage = null;
  if (port) serve(port);
};
