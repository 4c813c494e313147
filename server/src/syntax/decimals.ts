// Terraform's numbers are exact, and ours are doubles.

export const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/;

/** Whether a double holds a decimal exactly. */
export function fitsDouble(decimal: string): boolean {
  const value = Number(decimal);
  const [written, kept] = [significand(decimal), significand(String(value))];
  return Number.isFinite(value) && written.digits === kept.digits && (value === 0 || written.point === kept.point);
}

/** A decimal's digits without zeros at either end, and how many places stand before its point. */
export function significand(decimal: string): { digits: string; point: number } {
  const [, , whole = '', fraction = '', exponent = '0'] = DECIMAL.exec(decimal) ?? [];
  const all = whole + fraction;
  const start = all.search(/[1-9]/);
  if (start < 0) return { digits: '', point: 0 };
  let end = all.length;
  while (all[end - 1] === '0') end--;
  return { digits: all.slice(start, end), point: whole.length - start + Number(exponent) };
}
