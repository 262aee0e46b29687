/* global expect, test */

/** Declares tests of all three wasm files, which set up nothing that the environment lacks. */
module.exports = ({ open }, jest) => {
  test.each(["useRealTimers", "useFakeTimers"])("reads, solves and writes after %s", async (timers) => {
    jest[timers]();
    const tm = await open();
    const { matrix: a } = await tm.io.read(new Blob(["2,1\n0,4\n"]));
    expect(await a.toArray()).toEqual([[2, 1], [0, 4]]);
    const x = await tm.linalg.solve(a, tm.fromData(2, 1, Float64Array.of(4, 8)));
    expect(await x.toArray()).toEqual([[1], [2]]);
    expect(await x.data()).toEqual(Float64Array.of(1, 2));
    expect((await tm.linalg.inverse(tm.identity(200))).rows).toBe(200); // long enough to yield by a timer
    expect((await tm.linalg.nullSpace(tm.zeros(1, 3))).cols).toBe(3);
    expect(String.fromCharCode(...(await tm.io.write(x, "csv")))).toBe("1\n2\n");
    tm.close();
  }, 120_000);
};
