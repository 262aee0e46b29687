// Opens the device that the command line names, and reads from it.
import { open } from "tilemat";

open({ device: process.argv[2] }).then(
  async (tm) => console.log(tm.device.backend, await tm.matrix([[7]]).item()),
  (error) => console.log(error.name, error.code, error.message),
);
