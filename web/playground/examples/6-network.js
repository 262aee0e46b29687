// Neural network: Learning two spirals, live
const onGPU = /discrete|integrated/.test(tm.device.kind);
const [frames, stepsPerFrame, side] =
  onGPU ? [200, 1, 160] : tm.device.kind === "CPU" ? [30, 5, 56] : [4, 20, 32];
const [n, hidden, rate] = [128, 32, 0.5];

// A row is a point (x, y, 1), and its label is the spiral that it is on.
const points = tm.generate(n, 3, (i, j) => {
  const radius = 0.15 + (0.8 * i) / n;
  const angle = 9 * radius + Math.PI * (i % 2);
  return [radius * Math.cos(angle), radius * Math.sin(angle), 1][j];
});
const labels = tm.generate(n, 1, (i) => i % 2);
const plane = tm.generate(side * side, 3, (i, j) =>
  [(2 * (i % side)) / side - 1, 1 - (2 * Math.floor(i / side)) / side, 1][j]);

const [w1, w2] = [tm.randomNormal(3, hidden, 1).scale(3), tm.zeros(hidden, 1)];
const [v1, v2] = [tm.zeros(3, hidden), tm.zeros(hidden, 1)];

function forward(x) {
  const h = x.matMul(w1).tanh();
  return [h, h.matMul(w2).sigmoid()];
}

// One step of gradient descent, with momentum in v1 and v2.
function learn() {
  const [h, guess] = forward(points);
  const error = guess.sub(labels);
  v2.gemm(1 / n, h.t(), error, 0.95);
  v1.gemm(1 / n, points.t(), error.matMul(w2.t()).tanhGrad(h), 0.95);
  w1.axpby(1, w1, -rate, v1);
  w2.axpby(1, w2, -rate, v2);
}

const curve = { x: [], y: [] };
for (let frame = 1; frame <= frames; frame++) {
  // A scope frees the matrices that are made within it.
  for (let i = 0; i < stepsPerFrame; i++) tm.scope(learn);
  const guesses = await tm.scope(() => {
    const map = forward(plane)[1].reshape(side, side);
    show(map, { title: "What it believes", range: [0, 1] });
    return forward(points)[1].data();
  });
  const right = guesses.map((p, i) => (i % 2 ? p : 1 - p));
  const loss = right.reduce((sum, p) => sum - Math.log(p) / n, 0);
  const step = frame * stepsPerFrame;
  const accuracy = (100 * right.filter((p) => p > 0.5).length) / n;
  curve.x.push(step);
  curve.y.push(loss);
  show({ step, loss, "% right": accuracy }, { title: "Progress" });
  await plot(curve, { title: "Loss", xLabel: "step", logY: true });
}
