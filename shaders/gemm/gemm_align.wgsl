// Copies rows of halves to aligned ones, and may fill their padding with anything. For
// OpenCL only. Each invocation moves a run of 8 halves in one store of 16 bytes. The
// source may start in the middle of a word, so it loads five words and shifts them.

fn run(group: u32, lane: u32) {
  let id = group * LANES + lane;
  if (id >= p.count) { return; }
  let line = id / p.runs;
  let batch = line / p.rows;
  let i = line - batch * p.rows;
  let j = (id - line * p.runs) * 8u;
  let first = src_index(batch, i, j);
  let last = src_index(batch, i, p.cols - 1u);
  let to = dst_index(batch, i, j);
  opencl {
    uint words[5];
    for (uint n = 0; n < 5; n++) words[n] = ((global const uint *)src_data)[min(first / 2 + n, last / 2)];
    const uint4 low = (uint4)(words[0], words[1], words[2], words[3]), high = (uint4)(low.yzw, words[4]);
    *(global uint4 *)(dst_data + to) = first % 2 ? low >> 16 | high << 16 : low;
  }
}
