// web/build has these stand for the globals of the same names, in Go's runtime support too. They are taken as the
// package loads: under the fake timers that a test may install later, Go's scheduler would wait for ever.

/** @internal */
export const { clearTimeout, performance, queueMicrotask, setTimeout } = globalThis;
