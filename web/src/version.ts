import { versionNumber } from "go:support";

/** The version of the package, such as "0.2.0". */
export const version: string = versionNumber;
