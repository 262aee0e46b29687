// The options of load that a preview offers, and the control for each.
import { html } from "../dom.js";
import type { LoadOptions } from "../sandbox/api.js";
import type { FileKind } from "./added-file.js";

export interface Field {
  option: keyof LoadOptions;
  label: string;
  control: HTMLInputElement | HTMLSelectElement;
  /** The option's value, or undefined for its default. */
  get(): unknown;
  set(value: unknown): void;
}

type Choice = [label: string, value: string | number | boolean | undefined];

export function selectField(option: Field["option"], label: string, choices: Choice[]): Field {
  const control = html("select", {}, ...choices.map(([text]) => html("option", {}, text)));
  return {
    option,
    label,
    control,
    get: () => choices[control.selectedIndex]?.[1],
    set: (value) => (control.selectedIndex = choices.findIndex((choice) => choice[1] === value)),
  };
}

function textField(option: Field["option"], label: string, placeholder: string, parse: (text: string) => unknown = String): Field {
  const control = html("input", { type: "text", placeholder, spellcheck: false, autocapitalize: "off" });
  return {
    option,
    label,
    control,
    get: () => (control.value.trim() ? parse(control.value.trim()) : undefined),
    set: (value) => (control.value = [value].flat().join(", ")),
  };
}

function countField(option: Field["option"], label: string): Field {
  const field = textField(option, label, "0", Number);
  Object.assign(field.control, { type: "number", min: "0" });
  return field;
}

const automatic: Choice = ["Automatic", undefined];
const named = (...names: string[]) => names.map((name): Choice => [name, name]);

function textFields(): Field[] {
  return [
    selectField("header", "Header", [automatic, ["None", 0], ["1 row", 1], ["2 rows", 2], ["3 rows", 3]]),
    selectField("delimiter", "Delimiter", [automatic, ["Comma", "comma"], ["Semicolon", "semicolon"], ["Tab", "tab"], ["Spaces", "space"], ["Pipe", "pipe"], ["Colon", ":"]]),
    selectField("decimal", "Decimal mark", [automatic, ["Point: 1.5", "point"], ["Comma: 1,5", "comma"]]),
    selectField("rowNames", "Row names", [automatic, ["First column", true], ["None", false]]),
    textField("missing", "Missing values", "as in ?, -999", (text) => text.split(",").map((cell) => cell.trim())),
    textField("comment", "Comment mark", "# or none"),
    countField("skip", "Skip at the top"),
    countField("skipFooter", "Skip at the end"),
    textField("columns", "Columns to read", "as in 2-4, price"),
    // The reader's messages suggest { oneHot: true }.
    textField("oneHot", "Columns to one-hot", "1, colour; or true", (text) => text === "true" || text),
    selectField("keepEmpty", "Empty rows", [["Leave out", undefined], ["Keep as NaN", true]]),
  ];
}

function imageFields(): Field[] {
  const sides = [256, 512, 1024, 2048, 4096].map((side): Choice => [`Up to ${side}`, side]);
  return [
    selectField("channels", "Channels", [["Colour", "rgb"], ["With alpha", "rgba"], ["Grey", undefined]]),
    selectField("maxSide", "Longest side", [...sides, ["Full size", undefined]]),
    selectField("type", "Element type", [["float32", undefined], ...named("float64", "float16")]),
  ];
}

/** Returns new fields for a kind of file. */
export function fieldsFor(kind: FileKind): Field[] {
  if (kind === "image") return imageFields();
  const type = selectField("type", "Element type", [automatic, ...named("float32", "float64", "float16", "int32", "complex64", "complex128")]);
  return kind === "text" ? [...textFields(), type] : [type];
}
