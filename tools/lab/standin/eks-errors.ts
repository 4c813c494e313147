import { ApiError } from './api';

export const invalidParameter = (message: string): ApiError => new ApiError(400, 'InvalidParameterException', message);
export const notFound = (what: string): ApiError => new ApiError(404, 'ResourceNotFoundException', `No ${what} found.`);
export const inUse = (message: string): ApiError => new ApiError(409, 'ResourceInUseException', message);
