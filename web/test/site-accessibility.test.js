// axe-core on the playground, with each kind of output and dialog. site-pages.test.js checks the other pages.
import { describe, test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { skipWithoutChromium } from "./chromium.js";
import { linkTo, timeout, usePlayground } from "./playground.js";

const everyOutput = `const a = tm.matrix([[1, -2], [NaN, Infinity]]);
await show(a, { title: "Table", header: ["x", "y"], rowNames: ["first", "second"] });
await show(a, { title: "Heat map", as: "heatmap" });
await show(tm.randomUniform(8, 8, 1), { title: "Image", as: "image" });
await show(await tm.linalg.inverse(tm.matrix([[1, 1], [1, 1.0000001]])), { title: "With a warning" });
await show({ total: 123456.78, check: "correct" }, { title: "Named values" });
await plot([{ y: [1, 2, NaN, 4], name: "line" }, { y: [0, 1, 2, 3], name: "points", as: "points" }], { title: "Plot", logY: true });
await slider("Slider", { min: 0, max: 1 }, () => {});
console.log("a line");
console.warn("a warning");
console.error("an error");
console.table([{ x: 1 }]);
a.matMul(tm.ones(3, 3)); // throws
`;

describe("the playground passes axe-core", { skip: skipWithoutChromium, timeout: 2 * timeout }, () => {
  const openPlayground = usePlayground({ webgpu: false });

  test("with shared code, the introduction, each kind of output, a menu and the dialog", async () => {
    const playground = await openPlayground(linkTo(everyOutput));
    const { page } = playground;
    await page.setViewportSize({ width: 1440, height: 900 });
    await page.click("#about");
    await assertAccessible(page);

    // axe judges the contrast only of what is not scrolled away.
    await page.click("#about");
    await page.setViewportSize({ width: 1440, height: 3200 });
    await page.click("#run");
    await page.getByRole("button", { name: "Line 13" }).waitFor();
    await page.click("#profile summary");
    await playground.card("Table").getByRole("button", { name: /^Download/ }).click();
    await assertAccessible(page);

    await page.keyboard.press("Escape");
    await page.click("#share");
    await page.getByRole("dialog").waitFor();
    await assertAccessible(page);
  });

  test("on a phone, with files, edits and completion", async () => {
    const playground = await openPlayground("#example=fit");
    const { page } = playground;
    await page.setViewportSize({ width: 390, height: 844 });
    await page.setInputFiles("#picker", [
      { name: "good.csv", mimeType: "text/csv", buffer: Buffer.from("x,y\n1,2\n3,4\n") },
      { name: "bad.npy", mimeType: "application/octet-stream", buffer: Buffer.from("not an array") },
    ]);
    await page.locator("#results td").first().waitFor();
    await playground.type("tm.zeros(2, tm");
    await page.keyboard.type(".li");
    await page.getByRole("option", { name: /linalg/ }).waitFor();
    await assertAccessible(page);
  });
});
