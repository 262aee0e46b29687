/** @jest-environment node */
/* global jest */
require("./solve.cjs")(require("tilemat"), jest);
