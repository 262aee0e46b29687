// The worker's side of the protocol in bench/worker.go, for worker.js in Node and page.js in a browser.
//
// Each library is an object of this shape:
//
//	about                            its version and its device
//	upload(data, rows, cols, type)   returns a matrix, and free(result) ends it
//	ways(case, inputs)               returns calls by name; each returns a result, or a promise of one
//	wait(result)                     resolves when the device has computed it
//	read(result, positions, output)  resolves to those elements of one of its outputs
//
// A complex element counts as two columns, and as two positions.
//
// These are optional:
//
//	uploadSparse(data, order, type)  is upload for the rows, columns and values of a sparse matrix's entries
//	uploaded(inputs)          stands in for wait on inputs, where that would compile a kernel
//	fetch(result)             resolves to each output's elements; the cold section needs it
//	profile()                 returns { compilations, compiling }, if it compiles in the background
//	compileSeconds()          resolves to the kernels' compile times, added up

function values({ rows, cols, offset }, cycleBytes, type) {
  const Elements = type === "float64" || type === "complex128" ? Float64Array : Float32Array;
  const cycle = new Elements(new Float64Array(cycleBytes));
  const data = new Elements(rows * cols);
  for (let p = 0; p < data.length; ) {
    const from = (offset + p) % cycle.length;
    const piece = cycle.subarray(from, from + data.length - p);
    data.set(piece, p);
    p += piece.length;
  }
  return data;
}

function methodsOf(library, readCycle) {
  const inputs = [];
  // fetched is the host's copy of the result, if it has one.
  let ways, result, fetched;
  const keep = (next) => {
    if (result && result !== next) library.free(result);
    result = next;
    fetched = undefined;
  };
  return {
    async prepare(request) {
      keep(undefined);
      if (!request.keep) {
        for (const m of inputs.splice(0)) library.free(m);
        const { type } = request.case;
        for (const [i, input] of request.case.inputs.entries()) {
          const data = values(input, await readCycle(request.cycles[i]), type);
          inputs.push(input.order ? library.uploadSparse(data, input.order, type) : library.upload(data, input.rows, input.cols, type));
        }
      }
      ways = library.ways(request.case, inputs);
      if (library.uploaded) await library.uploaded(inputs);
      else for (const m of inputs) await library.wait(m);
      return { ways: Object.keys(ways) };
    },
    async run({ way, count }) {
      const call = ways[way];
      const start = performance.now();
      for (let i = 0; i < count; i++) {
        const next = call();
        keep(next instanceof Promise ? await next : next);
      }
      await library.wait(result);
      return { seconds: (performance.now() - start) / 1000 };
    },
    async fetch({ way, count }) {
      const times = [];
      while (times.length < count) {
        const start = performance.now();
        const next = ways[way]();
        keep(next instanceof Promise ? await next : next);
        fetched = await library.fetch(result);
        times.push((performance.now() - start) / 1000);
      }
      return { times, compilations: library.profile?.().compilations };
    },
    async read({ output, positions }) {
      const elements = fetched ? positions.map((p) => fetched[output][p]) : Array.from(await library.read(result, positions, output));
      if (!elements.every(Number.isFinite)) throw new Error("wrong result: it is not finite");
      return { values: elements };
    },
    async await() {
      while (library.profile?.().compiling > 0) await new Promise((resolve) => setTimeout(resolve, 2));
      return { compilations: library.profile?.().compilations, seconds: await library.compileSeconds?.() };
    },
  };
}

/**
 * Answers requests until they end.
 *
 *	open()           resolves to { library, ...the first reply }
 *	requests()       returns the lines of the requests, as an async iterable
 *	send(line)       sends a reply
 *	readCycle(name)  resolves to the ArrayBuffer of an input's file
 */
export async function serve({ open, requests, send, readCycle }) {
  async function reply(answer) {
    const message = await answer().catch((error) => ({ error: String(error).split("\n")[0] }));
    await send(JSON.stringify(message));
  }
  let methods;
  await reply(async () => {
    const { library, ...greeting } = await open();
    methods = methodsOf(library, readCycle);
    return greeting;
  });
  for await (const line of requests()) {
    const request = JSON.parse(line);
    await reply(() => methods[request.do](request));
  }
}
