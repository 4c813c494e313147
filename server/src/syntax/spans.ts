import type { Span } from './tree';

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** Two that only meet at an end do not. */
export function overlaps(left: Span, right: Span): boolean {
  return left.start < right.end && right.start < left.end;
}

/** Either end counts, as it does for a cursor. */
export function touches({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset <= end;
}

/** They overlap, or one ends where the other starts. */
export function meet(left: Span, right: Span): boolean {
  return left.start <= right.end && right.start <= left.end;
}
