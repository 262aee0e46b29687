// TensorFlow.js, as a library of protocol.js.
import * as tf from "@tensorflow/tfjs-core";

/** The settings worth a try on WebGPU: its kernels by number, and the launches of one submission. */
function settingsFor({ m, n, k, batch }) {
  const settings = { "": [-1, 15] };
  if (m * n * k * batch <= 2 ** 30) settings["long submissions"] = [-1, 100];
  // It has three kernels for few outputs besides the tiled one, and does not always choose the best.
  if (m * n <= 2 ** 16) settings.tiled = [3, 100];
  if (m * n <= 2 ** 16 && k < 2 ** 16) settings["small output"] = [2, 100];
  if (m * n <= 2 ** 16 && k >= 2 ** 10) settings["split k"] = [1, 100];
  if (n === 1) settings.reduce = [0, 100];
  return settings;
}

/** The calls of the cases that are no matrix products, by name. */
function rowWays({ op, k }, [a, x]) {
  return {
    matvec: { matMul: () => tf.matMul(a, x), "mul and sum": () => tf.tidy(() => tf.sum(tf.mul(a, tf.reshape(x, [1, -1])), 1)) },
    rowTop: { "": () => tf.tidy(() => tf.topk(a, k).values) },
    rowFFT: { "": () => tf.spectral.fft(a) },
    rowSums: { "": () => tf.sum(a, 1) },
    rowArgMax: { "": () => tf.argMax(a, 1) },
  }[op];
}

async function openBackend(backend, about, settings) {
  tf.enableProdMode();
  if (!(await tf.setBackend(backend))) throw new Error(`its ${backend} back end does not start`);
  let views = [];
  // Its gather rounds indices to float32, so each element is a slice.
  async function read(tensor, positions) {
    const slices = tf.tidy(() => {
      const parts = tensor.dtype === "complex64" ? [tf.real(tensor), tf.imag(tensor)] : [tensor];
      return positions.map((p) => tf.slice(tf.reshape(parts[p % parts.length], [-1]), Math.floor(p / parts.length), 1));
    });
    const data = await Promise.all(slices.map((slice) => slice.data()));
    tf.dispose(slices);
    return data.map(([element]) => element);
  }
  return {
    about: `TensorFlow.js ${tf.version_core}${about}`,
    upload(data, rows, cols, type) {
      if (type !== "complex64") return tf.tensor2d(data, [rows, cols]);
      const part = (which) => tf.tensor2d(data.filter((_, p) => p % 2 === which), [rows, cols / 2]);
      return tf.tidy(() => tf.complex(part(0), part(1)));
    },
    free: (tensor) => tensor.dispose(),
    ways(problem, inputs) {
      tf.dispose(views);
      const ways = rowWays(problem, inputs);
      if (ways) return ways;
      views = inputs.map((tensor) => tf.reshape(tensor, [problem.batch, -1, tensor.shape[1]]));
      const call = () => tf.matMul(views[0], views[1], problem.transA, problem.transB);
      if (!settings) return { "": call };
      const tuned = ([kernel, launches]) => () => {
        tf.env().set("WEBGPU_MATMUL_PROGRAM_TYPE", kernel);
        tf.env().set("WEBGPU_DEFERRED_SUBMIT_BATCH_SIZE", launches);
        return call();
      };
      return Object.fromEntries(Object.entries(settings(problem)).map(([name, values]) => [name, tuned(values)]));
    },
    // It has no wait but a read. That also uploads an input, which is otherwise put off.
    wait: (tensor) => read(tensor, [0]),
    read,
    fetch: async (tensor) => [await tensor.data()],
  };
}

export async function openWebGPU() {
  await import("@tensorflow/tfjs-backend-webgpu");
  tf.env().set("WEBGPU_CPU_FORWARD", false); // or small operations never reach the GPU
  const library = await openBackend("webgpu", "", settingsFor);
  const backend = tf.backend();
  function uploaded(inputs) {
    for (const { dataId } of inputs) backend.uploadToGPU(dataId);
    backend.ensureCommandEncoderReady();
    backend.endComputePassEncoder();
    backend.submitQueue();
    return backend.queue.onSubmittedWorkDone();
  }
  return { ...library, uploaded };
}

export async function openWasm(folder) {
  (await import("@tensorflow/tfjs-backend-wasm")).setWasmPaths(folder);
  return openBackend("wasm", " with SIMD, one thread");
}
