import assert from "node:assert/strict";
import { it } from "node:test";
import { eachDevice } from "./devices.js";

/** Multiplies matrices large enough for tiles. */
async function checkProduct(tm) {
  const product = await tm.ones(40, 30).matMul(tm.full(30, 50, 2)).data();
  assert.ok(product.length === 2000 && product.every((v) => v === 60));
}

eachDevice("tuning", (context) => {
  it("gives a text that open takes, and ignores a damaged one", async () => {
    const { text, storedIn, results } = await context.tm.tune({ seconds: 0.001 });
    assert.equal(storedIn, "");
    if (context.backend === "cpu") {
      assert.deepEqual([text, results], ["", []]);
      return;
    }
    assert.match(text, /^tilemat tuning 1\ndevice webgpu .*\nend\n$/s);
    assert.ok(results.length > 0 && results.every((r) => r.after >= r.before && r.before > 0 && r.rejected === 0));
    for (const tuning of [text, text.slice(0, 30)]) {
      const tm = await context.open({ tuning });
      await checkProduct(tm);
      tm.close();
    }
  });

  it("refuses a time that is not positive", async () => {
    for (const seconds of [0, -1, NaN, "5"]) await assert.rejects(context.tm.tune({ seconds }), { code: "argument" });
  });
});
