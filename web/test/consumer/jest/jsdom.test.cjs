/** @jest-environment jsdom */
/* global jest */
require("./solve.cjs")(require("tilemat"), jest);
