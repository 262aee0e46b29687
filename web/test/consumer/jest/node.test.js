/** @jest-environment node */
import * as tilemat from "tilemat";
import declareTests from "./solve.cjs";

declareTests(tilemat, import.meta.jest);
