const { open, version } = require("tilemat");

open().then(async (tm) => {
  const x = await tm.linalg.solve(tm.matrix([[2]]), tm.matrix([[6]]));
  const shared = open === (await import("tilemat")).open;
  console.log(version, await x.item(), shared ? "shared with import" : "a copy");
});
