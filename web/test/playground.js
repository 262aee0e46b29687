// Drives the built playground, on a static host that sends no policy and serves it under a sub-path.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";
import { launch, serve } from "./chromium.js";

export const siteFolder = fileURLToPath(new URL("../site", import.meta.url));

/** The time-out of a test or a wait. A software GPU on a busy machine is slow. */
export const timeout = 300_000;

/** Returns the fragment of a version 1 link, made without the playground's code. */
export function linkTo(code) {
  return `#v1=${deflateSync(code).toString("base64url")}`;
}

/**
 * Starts a browser and a host for the enclosing suite, and returns a function that
 * loads the playground with empty storage. Tests share a tab, as a new one costs seconds.
 */
export function usePlayground({ webgpu }) {
  let browser, host, playground;
  before(async () => {
    [browser, host] = await Promise.all([launch({ webgpu }), serve(siteFolder, "/some/folder/")]);
    playground = await Playground.open(browser, host.url);
  });
  after(async () => {
    host?.close();
    await browser?.close();
  });
  return async (fragment = "#draft") => {
    if (playground.page.url().startsWith(host.url)) await playground.page.evaluate(() => [localStorage.clear(), sessionStorage.clear()]);
    await playground.goto(fragment);
    return playground;
  };
}

/** Starts a server that stands for another origin, and lists the paths that were asked of it. */
export async function otherOrigin(t) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(200, { "Access-Control-Allow-Origin": "*", "Content-Type": "text/javascript" }).end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** One open page. */
export class Playground {
  #loads = 0;

  static async open(browser, url) {
    const page = await browser.newPage({ reducedMotion: "reduce" });
    page.setDefaultTimeout(timeout);
    return Object.assign(new Playground(), { page, url });
  }

  /** Loads the page anew, which a change of the fragment alone would not. */
  async goto(fragment) {
    await this.page.goto(`${this.url}?${++this.#loads}${fragment}`);
    await this.page.locator("#title:not(:empty)").waitFor();
  }

  get editor() {
    return this.page.getByRole("textbox", { name: /^Code/ });
  }

  /** The lines of the editor that are in sight. */
  code() {
    return this.editor.evaluate((element) => element.value ?? [...element.children].map((line) => line.textContent).join("\n"));
  }

  async type(code) {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(code);
    // The editor scrolls to the cursor in the next frame, which would undo a test's next scroll.
    await this.page.evaluate(() => new Promise(globalThis.requestAnimationFrame));
  }

  /** The worker that runs programs. The page has others, for files and completion. */
  worker() {
    return this.page.workers().findLast((worker) => !worker.url().startsWith(this.url));
  }

  state() {
    return this.page.getAttribute("body", "data-state");
  }

  /** Waits for the end of a run, and returns its error, or "". */
  async outcome() {
    await this.page.locator("body:is([data-state=finished], [data-state=failed])").waitFor();
    return (await this.page.locator(".error").allInnerTexts()).join().replace(/\s+/g, " ");
  }

  async finished() {
    assert.equal(await this.outcome(), "");
  }

  /** Types code and starts it from the keyboard. */
  async start(code) {
    await this.type(code);
    await this.page.keyboard.press("ControlOrMeta+Enter");
  }

  async run(code) {
    await this.start(code);
    await this.finished();
  }

  /** Waits until each preview shows its file, or why it cannot. */
  previewed() {
    return this.page.locator("#previews:not(:empty):not(:has(.preview[aria-busy]))").waitFor();
  }

  card(title) {
    return this.page.locator(".card", { has: this.page.locator("h3").getByText(title, { exact: true }) });
  }

  /** Returns the named values that a card shows, with all their digits. */
  facts(title) {
    return this.card(title)
      .locator("dl > div")
      .evaluateAll((tiles) => {
        const valueOf = (dd) => (dd.firstElementChild ? Number(dd.firstElementChild.value) : dd.textContent);
        return Object.fromEntries(tiles.map(({ children: [dt, dd] }) => [dt.textContent, valueOf(dd)]));
      });
  }

  /** Returns the numbers of a card's table, row by row. */
  cells(title) {
    return this.card(title)
      .locator("tbody tr")
      .evaluateAll((rows) => rows.map((row) => [...row.querySelectorAll("td")].map((cell) => Number(cell.textContent))));
  }

  async download(title, extension) {
    await this.card(title).getByRole("button", { name: /^Download/ }).click();
    const item = this.card(title).getByRole("menuitem", { name: `.${extension}` });
    const [download] = await Promise.all([this.page.waitForEvent("download"), item.click()]);
    return { name: download.suggestedFilename(), buffer: await readFile(await download.path()) };
  }
}
