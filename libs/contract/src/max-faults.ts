/** The most faults that one refusal lists, so that its size does not grow with the input's. */
export const MAX_FAULTS = 100;
