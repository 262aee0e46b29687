import assert from "node:assert/strict";
import { test } from "node:test";
import { train } from "../../examples/neuralnet/network.mjs";
import { eachDevice, longRuns } from "./devices.js";

eachDevice("the neural network example", (context) => {
  test("its loss falls, and it leaves nothing behind", async () => {
    const whole = context.backend === "cpu" || longRuns;
    const scores = [];
    for await (const score of train(context.tm, whole ? 100 : 10)) scores.push(score);
    const [first, last] = [scores[0], scores.at(-1)];
    assert.ok(last.loss < first.loss * (whole ? 0.2 : 0.9), `the loss went from ${first.loss} to ${last.loss}`);
    if (whole) assert.ok(last.accuracy > 0.95, `the accuracy is ${last.accuracy}`);
    assert.equal(context.tm.profile().liveBuffers, 0);
  });
});
