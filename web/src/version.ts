/** web/build puts Go's version number in its place. */
declare const TILEMAT_VERSION: string;

/** The version of the package, such as "0.2.0". */
export const version: string = TILEMAT_VERSION;
