import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { it } from "node:test";
import { eachDevice } from "./devices.js";

const sample = (name) => readFile(new URL(`../../matio/testdata/${name}`, import.meta.url));
const cases = JSON.parse(await sample("cases.json"));

const number = (value) => Number(String(value).replace(/Inf$/, "Infinity")) + 0; // the list has no negative zero

eachDevice("files", (context) => {
  it("reads the files that people save", { skip: context.backend !== "cpu" && "the parsers use no device" }, async () => {
    for (const { file, member, rows, count, shape, error } of cases) {
      const reading = context.tm.io.read(await sample(file), { member });
      if (error) {
        await assert.rejects(reading, { name: "TilematError", code: /^(format|ambiguous|tooLarge)$/ }, file);
        continue;
      }
      const { matrix } = await reading;
      assert.equal(matrix.isBatch() ? matrix.count : undefined, count, file);
      assert.deepEqual([matrix.rows, matrix.cols], shape ?? [rows.length, rows[0].length], file);
      assert.deepEqual(Array.from(await matrix.data(), number), rows.flat(2).map(number), file);
    }
  });

  it("reads tables as Go and the command line do", { skip: context.backend !== "cpu" && "the parsers use no device" }, async () => {
    for (const want of JSON.parse(await sample("tables.json"))) {
      const reading = context.tm.io.read(want.file ? await sample(want.file) : new Blob([want.text]), want.options);
      const expectPieces = (said, pieces) => pieces.forEach((piece) => assert.ok(said.includes(piece), `${want.name}: ${said}`));
      if (want.error) {
        const { message } = await reading.then(() => assert.fail(want.name), (error) => error);
        expectPieces(message, want.hint ? [...want.error, `{ ${want.hint}: `] : want.error);
        continue;
      }
      const { matrix, header = [], rowNames, rowNamesHeader, columns, notes } = await reading;
      assert.deepEqual(await matrix.toArray(), want.rows.map((row) => row.map(number)), want.name);
      for (const [key, got] of Object.entries({ header, rowNames, rowNamesHeader, roles: columns?.map(({ role }) => role) })) {
        if (key in want) assert.deepEqual(got, want[key], want.name);
      }
      expectPieces(notes.join("\n"), want.notes ?? []);
    }
  });

  it("chooses columns by an array, and gives the text", async () => {
    const { io } = context.tm;
    const file = new Blob(['"id","3","a, ""b""","sex","day"\np,1,2,F,Mon\nq,3,4,M,Tue\n']);
    const { matrix, header, rowNames, rowNamesHeader, columns } = await io.read(file, { columns: ['a, "b"', "3", 3], oneHot: ["sex"], keepText: true });
    assert.deepEqual(await matrix.toArray(), [[2, 1, 2, 1, 0], [4, 3, 4, 0, 1]]);
    assert.deepEqual(columns.slice(2), [
      { name: 'a, "b"', role: "numbers", cells: undefined },
      { name: "sex", role: "oneHot", cells: ["F", "M"] },
      { name: "day", role: "text", cells: ["Mon", "Tue"] },
    ]);
    assert.equal((await io.read(await io.write(matrix, "csv", { header, rowNames, rowNamesHeader }))).rowNamesHeader, "id");
    for (const wrong of [[], [0], [1.5], [null], 2]) await assert.rejects(io.read(file, { columns: wrong }), { code: "argument" });
  });

  it("names the members of an archive", async () => {
    const { io } = context.tm;
    assert.deepEqual(await io.memberNames(await sample("two.npz")), ["A", "b"]);
    assert.deepEqual(await io.memberNames(await sample("plain.csv")), []);
    await assert.rejects(io.memberNames((await sample("two.npz")).subarray(0, 99)), { code: "format" });
  });

  it("gives the labels and notes, and writes no formula", async () => {
    const { io } = context.tm;
    const { matrix, header, rowNames, notes } = await io.read(new Blob(["id;=x;y\nOslo;1,5;2\n"]), { type: "float32" });
    assert.deepEqual([matrix.type, header, rowNames], ["float32", ["=x", "y"], ["Oslo"]]);
    assert.match(notes.join("\n"), /line 1 for the header/);
    assert.equal(new TextDecoder().decode(await io.write(matrix, "csv", { header, rowNames })), ",'=x,y\nOslo,1.5,2\n");
  });

  it("reads and writes sparse matrices", async () => {
    const { tm } = context;
    // As a dense matrix, this would take 8 TB.
    const file = new Blob(["%%MatrixMarket matrix coordinate integer symmetric\n1000000 1000000 2\n1000000 1 5\n2 2 7\n"]);
    const { matrix } = await tm.io.readSparse(file);
    const triplets = { i: Int32Array.of(0, 1, 999999), j: Int32Array.of(999999, 1, 0), values: Float64Array.of(5, 7, 5) };
    assert.deepEqual([matrix.shape, await matrix.triplets()], [[1e6, 1e6], triplets]);
    for (const format of [undefined, "mtx.gz"]) {
      const back = await tm.io.readSparse(await tm.io.writeSparse(matrix, format), { type: "float32" });
      assert.deepEqual(await back.matrix.triplets(), { ...triplets, values: Float32Array.of(5, 7, 5) });
    }

    const dense = await tm.io.readSparse(await tm.io.write(tm.matrix([[0, 3]], { type: "int32" }), "npy"));
    assert.deepEqual(await dense.matrix.triplets(), { i: Int32Array.of(0), j: Int32Array.of(1), values: Float64Array.of(3) });
    await assert.rejects(tm.io.writeSparse(matrix, "csv"), { code: "argument", message: /^io\.writeSparse: / });
    await assert.rejects(tm.io.writeSparse(tm.ones(1, 1)), { code: "argument" });
    await assert.rejects(tm.io.readSparse(file, { type: "int32" }), { code: "unsupported" });
  });

  it("reads back what it writes", async () => {
    const { tm } = context;
    for (const [type, format] of [["float16", "npy"], ["int32", "npz"], ["complex64", "mtx.gz"], ["float32", "tsv"]]) {
      const matrix = tm.matrix([[0.1, -2, 3]], { type });
      const back = await tm.io.read((await tm.io.write(matrix, format)).buffer, format.startsWith("np") ? {} : { type });
      assert.equal(back.matrix.type, type);
      assert.deepEqual(await back.matrix.toArray(), await matrix.toArray());
    }
  });

  it("keeps a batch of any count in .npy, and refuses it as text", async () => {
    const { tm } = context;
    const all = tm.generate(4, 3, (i, j) => 3 * i + j, { type: "float16" }).batched(2).t();
    for (const count of [0, 1, 2]) {
      const batch = all.members(0, count);
      const { matrix } = await tm.io.read(await tm.io.write(batch, "npy"));
      assert.deepEqual([matrix.isBatch(), matrix.count, matrix.rows, matrix.cols], [true, count, 3, 2]);
      assert.deepEqual(await matrix.data(), await batch.data());
      await assert.rejects(tm.io.write(batch, "csv"), { code: "argument", message: /batch.*npy/ });
    }
  });

  it("names the option that settles a file", async () => {
    const { io } = context.tm;
    const file = new Blob(["1,2O\n3,4\n"]);
    await assert.rejects(io.read(file), { code: "ambiguous", message: /line 1.*"2O".*\{ header: 1 \}/ });
    assert.deepEqual(await (await io.read(file, { header: 1, type: "int32" })).matrix.toArray(), [[3, 4]]);
    await assert.rejects(io.read(file, { header: 1, maxBytes: 8 }), { code: "tooLarge", message: /maxBytes/ });
    await assert.rejects(io.read(new Blob(["1e39"]), { type: "float32" }), { code: "value" });
    await assert.rejects(io.read(new File(["1 1 1"], "a.mtx")), { code: "format", message: /banner/ });
  });

  it("refuses wrong arguments", async () => {
    const { io } = context.tm;
    const [file, matrix] = [new Blob(["1"]), context.tm.matrix([[1]])];
    for (const call of [
      () => io.read("1,2"),
      () => io.read(file, { header: "yes" }),
      () => io.read(file, { type: "float8" }),
      () => io.write([[1]], "csv"),
      () => io.write(matrix, "xlsx"),
      () => io.write(matrix, "csv", { header: ["a", "b"] }),
    ]) {
      await assert.rejects(call, { code: "argument" });
    }
    await assert.rejects(io.read(file, { signal: AbortSignal.abort() }), { name: "AbortError" });
  });
});
