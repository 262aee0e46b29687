// Trains the network of network.mjs in Node.
//
//	make build && node examples/neuralnet/main.mjs
import { open } from "../../web/dist/index.js"; // "tilemat", once the package is installed
import { train } from "./network.mjs";

const tm = await open();
console.log("training on", tm.device.name);
for await (const { epoch, loss, accuracy } of train(tm, 100)) {
  console.log(`epoch ${String(epoch).padStart(3)}  loss ${loss.toFixed(3)}  accuracy ${(100 * accuracy).toFixed(0)}%`);
}
tm.close();
