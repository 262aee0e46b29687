import { open, type Tilemat } from "tilemat";

function element(selector: string): HTMLElement {
  const found = document.querySelector<HTMLElement>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

function show(id: string, text: string): void {
  element(`#${id}`).textContent = text;
}

/** Returns the largest relative error of c = a·b, over one element of every row and column. */
function worstError(n: number, a: Float32Array, b: Float32Array, c: Float32Array): number {
  let worst = 0;
  for (let i = 0; i < n; i++) {
    const j = (i * 37) % n;
    let sum = 0;
    for (let k = 0; k < n; k++) sum += (a[i * n + k] ?? NaN) * (b[k * n + j] ?? NaN);
    worst = Math.max(worst, Math.abs((c[i * n + j] ?? NaN) - sum) / sum);
  }
  return worst;
}

async function multiply(tm: Tilemat, n: number): Promise<void> {
  const random = () => Float32Array.from({ length: n * n }, Math.random);
  const [aData, bData] = [random(), random()];
  using a = tm.fromData(n, n, aData);
  using b = tm.fromData(n, n, bData);

  // The first product also compiles the kernel, so it is checked but not timed.
  const error = worstError(n, aData, bData, await tm.scope(() => a.matMul(b).data()));
  const right = error <= n * 2 ** -23;
  show("check", `${right ? "correct" : "WRONG"}: the largest relative error is ${error.toExponential(1)}`);

  for (let products = 1; ; products *= 2) {
    const start = performance.now();
    for (let i = 0; i < products; i++) a.matMul(b).dispose();
    await tm.wait();
    const elapsed = performance.now() - start;
    if (elapsed < 100) continue;
    const ms = elapsed / products;
    show("speed", `${((2 * n ** 3) / ms / 1e6).toFixed(1)} GFLOP/s, ${ms.toPrecision(3)} ms a product`);
    return;
  }
}

async function main(): Promise<void> {
  const tm = await open();
  const { name, backend, passedOver } = tm.device;
  show("device", `${name} (${backend})`);
  const notice = passedOver.map((other) => `Not using ${other.name}: ${other.reason}`).join(" ");

  const button = element("button") as HTMLButtonElement;
  const run = async () => {
    button.disabled = true;
    show("notice", notice);
    show("check", "");
    show("speed", "measuring…");
    await multiply(tm, Number((element("select") as HTMLSelectElement).value)).catch(report);
    button.disabled = false;
  };
  element("form").addEventListener("submit", (event) => {
    event.preventDefault();
    void run();
  });
  await run();
}

function report(error: unknown): void {
  show("speed", "");
  show("notice", String(error));
}

main().catch(report);
