// Modes of a drum: Sparse eigenvectors
const onGPU = /discrete|integrated/.test(tm.device.kind);
const n = onGPU ? 96 : tm.device.kind === "software GPU" ? 24 : 56;
const shape = { lobes: 3, depth: 0.25 };
let latest;

await Promise.all([
  slider("Lobes", { min: 2, max: 8, value: shape.lobes },
    (lobes) => reshape({ lobes })),
  slider("Depth", { min: 0, max: 0.5, step: 0.05, value: shape.depth },
    (depth) => reshape({ depth })),
]);

async function reshape(change) {
  const wanted = JSON.stringify(Object.assign(shape, change));
  if (wanted === latest) return;
  latest = wanted;
  const skin = skinOf(shape);
  const modes = await tm.scope(() =>
    tm.sparse.eigsh(laplacian(skin), 6, { smallest: true }));
  const pitches = (await modes.values.data()).map(Math.sqrt);
  if (wanted === latest) await tm.scope(() => draw(skin, modes.vectors, pitches));
  modes.dispose();
}

// The skin numbers the places of an n×n grid that lie within the rim.
function skinOf({ lobes, depth }) {
  const skin = new Map();
  const [middle, radius] = [(n - 1) / 2, (n / 2 - 1) / (1 + depth)];
  for (let place = 0; place < n * n; place++) {
    const [x, y] = [(place % n) - middle, middle - Math.floor(place / n)];
    const rim = radius * (1 + depth * Math.cos(lobes * Math.atan2(x, y)));
    if (Math.hypot(x, y) < rim) skin.set(place, skin.size);
  }
  return skin;
}

// Each place is pulled by its four neighbours. Those off the skin stay still.
function laplacian(skin) {
  const [i, j, values] = [[], [], []];
  for (const [place, row] of skin) {
    for (const step of [0, -1, 1, -n, n]) {
      if (!skin.has(place + step)) continue;
      i.push(row);
      j.push(skin.get(place + step));
      values.push(step === 0 ? 4 : -1);
    }
  }
  return tm.sparse.fromTriplets(skin.size, skin.size, i, j, values);
}

function draw(skin, vectors, [lowest, ...higher]) {
  // Places off the skin take the last row, whose NaN shows as a background.
  const peaks = vectors.abs().max("perColumn");
  const padded = vectors.divElem(peaks).vStack(tm.full(1, 6, NaN));
  const rowOf = (place) => skin.get(place) ?? skin.size;
  const grids = padded.gatherRows(tm.generate(n * n, 1, rowOf, { type: "int32" }));
  const mode = (k) => grids.col(k).reshape(n, n);
  const three = (k) => mode(k).hStack(mode(k + 1), mode(k + 2));
  show(three(0).vStack(three(3)), { title: "The lowest modes", range: [-1, 1] });

  // For a circle, these are 1.593 and 2.136, each twice, and 2.295.
  const ratios = higher.map((pitch, k) => [`mode ${k + 2}`, pitch / lowest]);
  return show(Object.fromEntries(ratios), { title: "Pitch, against mode 1" });
}
