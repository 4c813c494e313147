// What the stand-in's services share.

export const ACCOUNT = '111122223333';

export type Tags = Record<string, string>;

/** An error that AWS would send. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export const NOT_MODELLED = 'StandinNotModelled';

export function notModelled(what: string): ApiError {
  return new ApiError(400, NOT_MODELLED, `The stand-in does not model ${what}.`);
}

let issued = 0;

/** An id in the shape of EC2's, such as `lt-0000000000000002a`. None is used twice. */
export function newId(prefix: string): string {
  return `${prefix}-${(++issued).toString(16).padStart(17, '0')}`;
}
