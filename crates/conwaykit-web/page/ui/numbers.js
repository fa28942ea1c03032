// Numbers for people to read.

/** @param {number | string} exponent */
export function superscript(exponent) {
  return [...String(exponent)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]).join("");
}

/**
 * A whole number in full, with commas.
 * @param {string | number | bigint} number
 */
export function grouped(number) {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * A whole number in a dozen characters or so: in full if it fits, else as 1.234×10¹⁵.
 * @param {string | number | bigint} number
 */
export function brief(number) {
  const [, sign, digits] = /^(-?)(.*)$/.exec(String(number)) ?? [];
  if (digits.length <= 10) return grouped(number);
  return `${sign}${digits[0]}.${digits.slice(1, 4)}×10${superscript(digits.length - 1)}`;
}

/**
 * A whole number in full, or if that would fill several lines, in brief with its last digits, so that a change shows.
 * @param {string} digits
 */
export function precise(digits) {
  return digits.length <= 21 ? grouped(digits) : `${brief(digits)} (…${grouped(digits.slice(-6))})`;
}

/** @param {number} share */
export function percentage(share) {
  return share.toLocaleString("en", { style: "percent", maximumSignificantDigits: 3 });
}

/** @param {number} seconds */
export function duration(seconds) {
  const lengths = Object.entries({ year: 31_557_600, day: 86_400, hour: 3600, minute: 60 });
  const [unit, length] = lengths.find(([, length]) => seconds >= 2 * length) ?? ["second", 1];
  return counted(Math.round(seconds / length), unit);
}

/** @param {number} exponent */
export function powerOfTwo(exponent) {
  return exponent <= 16 ? grouped(2 ** exponent) : `2${superscript(exponent)}`;
}

/**
 * @param {string | number | bigint} count
 * @param {string} one
 * @param {string} many
 */
export function counted(count, one, many = `${one}s`) {
  return `${brief(count)} ${String(count) === "1" ? one : many}`;
}
