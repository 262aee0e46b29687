// A small network that tells three interleaved spirals apart, as in main.go.
// It runs in a page, a worker or Node: see main.mjs.

const classes = 3;
const points = 600;
const hidden = 32;
const batchSize = 100;
const rate = 1;

/** Returns points in the plane, one to a row, and the class of each. */
function spirals(tm) {
  const x = tm.generate(points, 2, (i, j) => {
    const radius = 0.1 + (0.9 * i) / points;
    const angle = (2 * Math.PI * (i % classes)) / classes + 4 * radius;
    return radius * Math.sin(angle + (j * Math.PI) / 2);
  });
  return { x, labels: tm.generate(points, 1, (i) => i % classes, { type: "int32" }) };
}

/** Maps rows x to x·weights + bias. */
class Layer {
  constructor(tm, inputs, outputs, seed) {
    this.weights = tm.randomNormal(inputs, outputs, seed).scale(Math.sqrt(2 / inputs));
    this.bias = tm.zeros(1, outputs);
  }

  /** Returns a link, so that adding the bias fuses with what follows. */
  apply(x) {
    return x.matMul(this.weights).link().add(this.bias);
  }

  /** Takes a step against the gradient, given the layer's input and the error at its output. */
  descend(x, error) {
    const step = -rate / batchSize;
    this.weights.gemm(step, x.t(), error, 1);
    this.bias.axpby(1, this.bias, step, error.sum("perColumn"));
  }
}

class Network {
  constructor(tm) {
    this.first = new Layer(tm, 2, hidden, 1);
    this.second = new Layer(tm, hidden, classes, 2);
  }

  forward(x) {
    const activations = this.first.apply(x).tanh().copy();
    return { activations, scores: this.second.apply(activations) };
  }

  /** Queues one step of gradient descent on the cross-entropy. Nothing in it waits. */
  learn(x, labels) {
    const { activations, scores } = this.forward(x);
    const outer = scores.softmax().sub(labels.oneHot(classes));
    const inner = outer.matMul(this.second.weights.t()).tanhGrad(activations);
    this.second.descend(activations, outer);
    this.first.descend(x, inner);
  }

  /** Starts to read the log-likelihood of the labels, and how many the network gets right. */
  evaluate(x, labels) {
    const { scores } = this.forward(x);
    return Promise.all([
      scores.logSoftmax().link().mulElem(labels.oneHot(classes)).sum().item(),
      scores.argMax("perRow").countEqual(labels).item(),
    ]);
  }
}

/** Trains on an open device, and yields the score before the first epoch and after every tenth. */
export async function* train(tm, epochs) {
  const { x, labels, network } = tm.scope(() => ({ ...spirals(tm), network: new Network(tm) }));
  try {
    for (let epoch = 0; ; epoch++) {
      if (epoch % 10 === 0) {
        const [likelihood, right] = await tm.scope(() => network.evaluate(x, labels));
        yield { epoch, loss: -likelihood / points, accuracy: right / points };
      }
      if (epoch === epochs) return;
      // The scope disposes all that an epoch makes.
      tm.scope(() => {
        const order = tm.randomPermutation(points, epoch);
        for (let start = 0; start < points; start += batchSize) {
          const batch = order.rowRange(start, start + batchSize);
          network.learn(x.gatherRows(batch), labels.gatherRows(batch));
        }
      });
    }
  } finally {
    const { first, second } = network;
    for (const matrix of [x, labels, first.weights, first.bias, second.weights, second.bias]) matrix.dispose();
  }
}
