// Types in the playground as a visitor does: keys, completion, and errors of syntax.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { describe, test } from "node:test";
import ts from "typescript";
import { assertAccessible } from "./accessibility.js";
import { skipWithoutChromium } from "./chromium.js";
import { runInFirefox, skipWithoutFirefox } from "./firefox.js";
import { linkTo, timeout, usePlayground } from "./playground.js";

/** Programs with one fault each, the line to blame, and what to say of it. */
const faults = [
  ["function f() {\n  for (;;) {\n    show(1);\n  show({ a: 2 });\n}\nf();", 2, /A \{ on this line has no closing \}/],
  ["if (tm) {\n  show(1);\n  }\n}\nshow(2);", 3, /A \} on this line has no opening \{/],
  ['console.log("ran");\n}); (async function () {\nshow(1);', 2, /A \} on this line has no opening \{/],
  ["const a =\n\n// to come\n", 1, /ends in the middle of a statement/],
  ["show(1);\nlet = = 1;\nshow(2);", 2, /SyntaxError/],
  ["show(1);\nif (tm) {\n  if (tm) {\n    show(1);\n  }\nshow({ a: 1 });", 2, /A \{ on this line has no closing \}/],
  ["if (tm &&\n    tm) {\n  show(1);\n}\nwhile (tm) {\n  show(2);", 5, /A \{ on this line has no closing \}/],
  ["if (tm) {\n\tshow(1); }\n\tshow(2);\n}", 2, /A \} on this line has no opening \{/],
  ["function f()\n  show(1);\n}", 1, /lack a \{ for the \} on line 3/],
  ["tm.scope(() => {\n  show(tm.zeros(1, 1);\n  show(2);\n});", 2, /A \( on this line has no closing \)/],
  ["tm.scope(() => {\n  show({\n    a: 1,\n  }, { title: 'a' });\n};", 1, /A \( on this line has no closing \)/],
  ["show([1].map((x) =>\n  Math.abs(x));\nshow(2);", 1, /A \( on lines 1 to 2 has no closing \)/],
  ["const a = [\n  [1, 2],\n  [3, 4,\n  [5, 6],\n];", 3, /A \[ on this line has no closing \]/],
  ["const a = [\n  1,\n);", 3, /The \[ on line 1 needs a \], but this line has a \)/],
  ['show(1);\nshow("a (b);\nshow("c");', 2, /A string on this line lacks .* "/],
  ["show(`a ${1});\nshow(2);\nshow(`b`);", 1, /A template on this line lacks .* `/],
  ["show(`a ${1 b`);\nshow(`c`);", 1, /A \$\{ on this line has no closing \}/],
  ["show(1);\n/* a note\nshow(2);", 2, /no closing \*\//],
  ['if (tm) /[{"]\\)/.test("}"); // (\nshow(`\n  ) ${[4][0] / 2}\n`, 6 / 3); /* { */\nlet = = 1;', 5, /Unexpected/],
  ['import { open } from "tilemat";', 1, /No import is needed/],
];

/** Replaces the page's editor by that of the build with only Go, which `plainEditor` then is in the page. */
async function usePlainEditor(page, code) {
  await page.route("**/sources/**", async (route) => {
    const path = route.request().url().split("/sources/")[1].replace(/js$/, "ts");
    const source = await readFile(new URL(`../playground/${path}`, import.meta.url), "utf8");
    await route.fulfill({ contentType: "text/javascript", body: ts.transpile(source, { target: "esnext", module: "esnext" }) });
  });
  await page.evaluate(async (text) => {
    const { createEditor } = await import(new URL("sources/editor/plain.js", location.href));
    const parent = document.getElementById("editor");
    parent.replaceChildren();
    globalThis.plainEditor = createEditor(parent, () => {});
    globalThis.plainEditor.open(text);
  }, code);
}

describe("completion", { skip: skipWithoutChromium, timeout }, () => {
  const visit = usePlayground({ webgpu: false });
  const preamble = "const a = tm.zeros(2, 2);\nconst r = await tm.linalg.svd(a);\n";
  let playground, page;

  /** Types after the preamble. The tests share one load of the page, as TypeScript takes a second to start. */
  async function typeKeys(keys) {
    if (!playground) ({ page } = playground = await visit());
    await playground.type(preamble);
    await page.keyboard.type(keys);
  }
  const typed = async () => (await playground.code()).slice(preamble.length);
  const option = (name) => page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)").getByRole("option", { name, exact: true });
  const offered = () => page.locator(".cm-tooltip-autocomplete li").allTextContents();

  test("loads only when it is needed, may fail to, and then can try again", async () => {
    ({ page } = playground = await visit());
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await playground.goto("#example=multiply");
    await playground.finished();
    assert.deepEqual(requests.filter((url) => url.includes("completion")), []);

    for (const file of ["worker.js", "typescript-lib.json"]) {
      await page.context().route(`**/completion/${file}`, (route) => route.abort());
      await typeKeys("show({ rows: a.rows }, { title: 'plain' });\na.r");
      await page.keyboard.press("Control+Space");
      await page.getByText("Completion could not be loaded").waitFor();
      await page.keyboard.press("ControlOrMeta+Enter");
      await playground.finished();
      assert.deepEqual(await playground.facts("plain"), { rows: 2 });
      await page.context().unrouteAll();
    }
    await page.keyboard.press("Control+Space");
    await option("rows").waitFor();
  });

  test("catches up with what is typed while an earlier place, with nothing to offer, awaits its answer", async () => {
    ({ page } = playground = await visit());
    let hold;
    const held = new Promise((resolve) => (hold = resolve));
    await page.context().route("**/completion/typescript-lib.json", hold, { times: 1 });
    await typeKeys("const sv");
    const download = await held;
    await page.keyboard.type(" = r.");
    await download.continue();
    await option("s").waitFor();
  });

  test("follows types, and Enter starts a line unless an arrow has chosen", async () => {
    await typeKeys("const sv = r.");
    await option("s").waitFor();
    assert.deepEqual(await offered(), ["dispose", "s", "u", "v"]);
    await page.keyboard.type("s\nsv.t");
    await option("toArray").waitFor();
    await page.keyboard.type("\nsv.matMu");
    await option("toArray").waitFor({ state: "detached" });
    await option("matMul").waitFor();
    await page.keyboard.press("ArrowDown");
    await page.locator(".cm-completionInfo", { hasText: "matrix product" }).waitFor();
    await page.keyboard.type("\n;tm.linalg.lst");
    await option("lstsq").waitFor();
    await page.keyboard.press("Tab");
    assert.equal(await typed(), "const sv = r.s\nsv.t\nsv.matMul;tm.linalg.lstsq");
  });

  test("leaves alone what is typed straight through", async () => {
    const lines = ["for (const x of [1, 2]) {", "if (x) {", "show(`it's ${x}`, {", 'title: "a"', "});", "} else", "r.s", "}"];
    await typeKeys(lines.join("\n"));
    assert.deepEqual((await typed()).split("\n").map((line) => line.trim()), lines);
  });

  test("offers the keys of options, and choices among strings", async () => {
    await typeKeys("show(a, { ");
    await option("rowNames").waitFor();
    await page.keyboard.type('as: "h');
    await option("heatmap").click();
    await page.keyboard.type('" });\na.sum("per');
    await option("perRow").waitFor();
    assert.deepEqual(await offered(), ["perColumn", "perRow"]);
    assert.equal(await typed(), 'show(a, { as: "heatmap" });\na.sum("per');

    await typeKeys('tm.zeros(1, 1, { type: "c');
    await option("complex64").waitFor();
    await typeKeys("plot({ ");
    await option("y").waitFor();
    assert.ok(!(await offered()).includes("abs"), "a matrix may stand here too, but its methods are no keys");
  });

  test("shows the parameter that is being typed, with what it takes", async () => {
    const signature = page.locator(".signature");
    await typeKeys("plot(");
    await signature.locator("strong", { hasText: "series:" }).waitFor();
    await page.keyboard.type("a.sum(");
    await signature.getByText('"perRow"').waitFor();
    await page.keyboard.type("), ");
    await signature.locator("strong", { hasText: "options?: PlotOptions" }).waitFor();
    assert.match(await signature.locator("p").textContent(), /xLabel.*logY/);
    await page.keyboard.type("{ log");
    await option("logY").waitFor();
    await assertAccessible(page);
    await page.keyboard.type("Y: true })");
    await signature.waitFor({ state: "detached" });
  });

  test("shows the parameter even where the parser has run out of time", async () => {
    await typeKeys("plot");
    await page.evaluate(() => {
      const { now } = Date;
      let lost = 0;
      Date.now = () => now() + (lost += 1000);
      globalThis.restoreClock = () => (Date.now = now);
    });
    await page.keyboard.type("(");
    await page.locator(".signature strong", { hasText: "series:" }).waitFor();
    await page.evaluate(() => globalThis.restoreClock());
  });

  test("explains the name under the pointer", async () => {
    await typeKeys("");
    await playground.editor.getByText("svd").hover();
    assert.match(await page.locator(".cm-tooltip-hover").innerText(), /svd.*\(a: [^]*thin decomposition/);
  });
});

describe("the editor", { skip: skipWithoutChromium, timeout }, () => {
  const visit = usePlayground({ webgpu: false });

  test("Tab passes through either editor, and changes nothing", async () => {
    const playground = await visit("#example=fit");
    // Outputs that arrive meanwhile would change what lies next to the editor.
    await playground.finished();
    const focused = () => playground.editor.evaluate((element) => element === document.activeElement);
    const tabThrough = async () => {
      const before = await playground.code();
      await playground.editor.focus();
      for (const [key, inside] of [["Tab", false], ["Shift+Tab", true], ["Shift+Tab", false], ["Tab", true]]) {
        await playground.page.keyboard.press(key);
        assert.equal(await focused(), inside, key);
      }
      assert.equal(await playground.code(), before);
    };
    await tabThrough();
    await usePlainEditor(playground.page, "show(1);");
    await tabThrough();
  });

  test("in the plain editor, undo and redo do not bring one sheet's edits into another", async () => {
    const playground = await visit();
    await usePlainEditor(playground.page, "// theirs");
    await playground.type("// theirs, edited");
    await playground.page.evaluate(() => globalThis.plainEditor.open("// mine"));
    for (const key of ["ControlOrMeta+z", "ControlOrMeta+Shift+z"]) {
      await playground.editor.press(key);
      assert.equal(await playground.code(), "// mine");
    }
  });

  test("a syntax error blames its own line, and nothing runs", async () => {
    const playground = await visit();
    for (const [code, line, message] of faults) {
      await playground.start(code);
      const error = await playground.outcome();
      assert.match(error, new RegExp(`^Line ${line} `), `${error}\n${code}`);
      assert.match(error, message);
      assert.equal(await playground.page.textContent(".error-line"), code.split("\n")[line - 1]);
      assert.doesNotMatch(await playground.page.textContent("#output"), /^ran/);
    }
  });

  test("an error of a running program points at its line", async () => {
    const playground = await visit();
    const failures = {
      "a.matMul(tm.zeros(3, 3));": /matMul: .*2×2/,
      "await tm.linalg.solve(a, a);": /singular/,
      "plot({ x: [1], y: [1, 2] }); await new Promise(() => {});": /x has 1 values, and y has 2/,
      'await load("absent.csv");': /no file "absent.csv"/,
    };
    for (const [fault, message] of Object.entries(failures)) {
      await playground.start(`const a = tm.zeros(2, 2);\n\n${fault}\nshow(a);`);
      const error = await playground.outcome();
      assert.match(error, /^Line 3 /);
      assert.match(error, message);
      assert.equal(await playground.page.textContent(".error-line"), fault);
    }
  });

  test("on a phone, the line of an error comes into view in either editor", async () => {
    const playground = await visit();
    const { page } = playground;
    await page.setViewportSize({ width: 390, height: 700 });
    const lineIsInView = () =>
      page.waitForFunction(() => {
        const line = document.querySelector(".error-line");
        const { left, top, bottom } = line?.getBoundingClientRect() ?? {};
        return line && [top + 1, bottom - 1].every((y) => line.contains(document.elementFromPoint(left + 5, y)));
      });
    const scrollToEnd = () => page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    const failingOn = (line) => Array.from({ length: 60 }, (_, i) => (i + 1 === line ? "fail();" : "// fine")).join("\n");
    for (const line of [1, 30]) {
      await playground.start(failingOn(line));
      await playground.outcome();
      await scrollToEnd();
      await page.getByRole("button", { name: `Line ${line}` }).click();
      await lineIsInView();
    }
    await usePlainEditor(page, failingOn(1));
    for (const line of [30, 1]) {
      await scrollToEnd();
      await page.evaluate((n) => [globalThis.plainEditor.markLine(n), globalThis.plainEditor.goToLine(n)], line);
      await lineIsInView();
    }
  });
});

/** Runs in a page that frames the playground. It returns the output of each link. */
async function runLinks(fragments) {
  const frame = Object.assign(document.createElement("iframe"), { src: "site/#draft", width: 1200, height: 800 });
  document.body.append(frame);
  const until = async (selector) => {
    while (!frame.contentDocument.querySelector(selector)) await new Promise((resolve) => setTimeout(resolve, 50));
    return frame.contentDocument.querySelector(selector);
  };
  await until("#title:not(:empty)");
  const errors = [];
  for (const fragment of fragments) {
    frame.contentWindow.location.hash = fragment;
    await until("[data-state=idle] #sheet-notice:not([hidden])");
    (await until("#run")).click();
    await until("[data-state=finished], [data-state=failed]");
    errors.push((await until("#output")).textContent);
  }
  return errors;
}

test("Firefox blames the same lines", { skip: skipWithoutFirefox, timeout }, async (t) => {
  const some = faults.slice(0, 5);
  const errors = await runInFirefox(t, runLinks, some.map(([code]) => linkTo(code)));
  some.forEach(([, line, message], i) => {
    assert.match(errors[i], new RegExp(`^Line ${line}\\D`));
    assert.match(errors[i], message);
  });
});
