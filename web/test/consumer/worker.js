import { compute } from "./compute.js";

compute({ device: "cpu" }).catch(String).then(postMessage);
