// Translates each NAME.wgsl in a folder with naga, as wgpu does for Direct3D, Metal
// and Vulkan. It writes NAME.TARGET for each target given, or naga's complaint in
// NAME.TARGET.error.
//
//	node translate.mjs FOLDER TARGET...
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as naga from "../../../web/node_modules/naga-wasm/dist/node.js";

const writers = {
  "fxc.hlsl": (module, info) => naga.writeHlsl(module, info, { shaderModel: "5_1" }),
  "dxc.hlsl": (module, info) => naga.writeHlsl(module, info, { shaderModel: "6_4" }),
  metal: (module, info) => naga.writeMsl(module, info, { langVersion: [2, 1] }),
  spv: (module, info) => naga.writeSpirv(module, info),
};

const [folder, ...targets] = process.argv.slice(2);
for (const file of readdirSync(folder).filter((name) => name.endsWith(".wgsl"))) {
  let module, info;
  for (const target of targets) {
    const output = join(folder, file.replace(/wgsl$/, target));
    try {
      module ??= naga.parseWgsl(readFileSync(join(folder, file), "utf8"));
      info ??= naga.validate(module);
      writeFileSync(output, writers[target](module, info));
    } catch (error) {
      writeFileSync(`${output}.error`, error.formatted ?? String(error));
    }
  }
  info?.free();
  module?.free();
}
