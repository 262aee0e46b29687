import { compute } from "./compute.js";

// CommonJS, into which this is also bundled, has no await at its top level.
compute().then(console.log, (error) => console.log(error.name, error.code, error.message));
