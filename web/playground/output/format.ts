// Numbers as people read them: in full, or rounded in a way that shows it.

/** A real number, or the two parts of a complex one. */
export type Parts = readonly number[];

/** The significant digits that tell any two float64 values apart. */
const allDigits = 17;
const usualDigits = 6;

/** Returns the number of fewest digits that rounds to a float32, such as 0.1 for 0.10000000149011612. */
export function shortestFloat32(value: number): number {
  if (Number.isSafeInteger(value)) return value;
  // A number of up to 6 digits survives float32, so rounding to 6 finds the shorter ones too.
  for (let digits = 6; digits <= 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}

function needsExponent(value: number): boolean {
  const size = Math.abs(value);
  return size !== 0 && !Number.isSafeInteger(value) && (size < 1e-4 || size >= 1e12);
}

/** Returns a number with an exponent, such as 1.5e9: exact, unless `digits` is given. */
export function formatScientific(value: number, digits?: number): string {
  return value.toExponential(digits && digits - 1).replace("e+", "e");
}

/** Returns text that reads back as the very same number. */
export function formatExact(value: number): string {
  if (Object.is(value, -0)) return "-0";
  return needsExponent(value) ? formatScientific(value) : String(value);
}

/**
 * Returns a number to at least so many significant digits. It never pads with zeros before the
 * point, and only a rounded number ends in zeros after it: "1.00000" is near 1, and "1" is 1.
 */
export function formatNumber(value: number, digits = usualDigits): string {
  if (!Number.isFinite(value) || Number.isSafeInteger(value)) return formatExact(value);
  const toHundredths = Math.floor(Math.log10(Math.abs(value))) + 3;
  const text = needsExponent(value) ? formatScientific(value, digits) : value.toPrecision(Math.max(digits, toHundredths));
  return Number(text) === value ? formatExact(value) : text;
}

/** Returns a real or complex number as text: exact, unless `digits` is given. */
export function formatParts([re = NaN, im]: Parts, digits?: number): string {
  const format = (part: number) => (digits ? formatNumber(part, digits) : formatExact(part));
  if (im === undefined) return format(re);
  return `${format(re)}${im < 0 || Object.is(im, -0) ? "-" : "+"}${format(Math.abs(im))}i`;
}

/** Returns how many significant digits it takes for different values to read differently. It sorts them in place. */
export function digitsToTellApart(values: Float32Array | Float64Array): number {
  values.sort();
  const rounded = (value: number, digits: number) => Number(formatNumber(values instanceof Float32Array ? shortestFloat32(value) : value, digits));
  const hasTwins = (digits: number) => {
    // Formatting is slow, and only neighbours within a unit of the last digit can read alike.
    const closeness = 2 * 10 ** (1 - digits);
    return values.some((value, k) => {
      const next = values[k + 1] ?? NaN;
      return value < next && next - value <= closeness * Math.abs(value) && rounded(value, digits) === rounded(next, digits);
    });
  };
  let digits = usualDigits;
  while (digits < allDigits && hasTwins(digits)) digits++;
  return digits;
}

/** Returns the digits for a number that stands alone: all if it has few, and never so few that a fraction reads as whole. */
export function digitsToStandAlone(value: number): number {
  const fewDigits = 10;
  const isShort = Number(value.toPrecision(fewDigits)) === value;
  const misleads = (shown: number) => shown !== value && (isShort || (Number.isInteger(shown) && !needsExponent(value)));
  let digits = usualDigits;
  while (digits < allDigits && misleads(Number(formatNumber(value, digits)))) digits++;
  return digits;
}

/** Returns the significant digits that place a value within a thousandth of a range. */
export function digitsWithin(low: number, high: number): number {
  const sharedDigits = Math.log10(Math.max(Math.abs(low), Math.abs(high)) / (high - low));
  return low < high ? Math.min(Math.max(Math.ceil(sharedDigits), 1) + 3, allDigits) : allDigits;
}

/** Returns a count with its noun, such as "1 point" or "2 points". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function formatMeasure(value: number, unit: string): string {
  return `${Number.isInteger(value) ? value : Number(value.toPrecision(3))} ${unit}`;
}

export function formatBytes(bytes: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return formatMeasure(bytes / 1000 ** power, units[power] ?? "");
}

export function formatDuration(milliseconds: number): string {
  return milliseconds < 1000 ? formatMeasure(milliseconds, "ms") : formatMeasure(milliseconds / 1000, "s");
}
