// The automatic accessibility check.
import assert from "node:assert/strict";
import axe from "axe-core";

/** Fails if axe-core finds a fault in what a page shows now, in light or in dark. */
export async function assertAccessible(page) {
  // The site's policy refuses a script element, but not the debugger's evaluation.
  if (await page.evaluate(() => !("axe" in globalThis))) await page.evaluate(axe.source);
  const faults = [];
  // The themes differ only in their colours.
  const rules = { dark: { runOnly: ["color-contrast", "link-in-text-block"] }, light: {} };
  for (const [colorScheme, only] of Object.entries(rules)) {
    await page.emulateMedia({ colorScheme });
    // The only frame is the sandbox, which shows nothing.
    const { violations } = await page.evaluate((options) => globalThis.axe.run(options), { ...only, iframes: false, resultTypes: ["violations"] });
    for (const { id, nodes } of violations) {
      faults.push(...nodes.map(({ target, failureSummary }) => `${colorScheme}, ${id}, at ${target}: ${failureSummary}`));
    }
  }
  assert.deepEqual(faults, []);
}
