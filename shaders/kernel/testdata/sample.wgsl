fn run(group: u32, lane: u32) {
  let value = ${value};
}
