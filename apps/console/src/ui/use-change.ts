import { useMutation, useQueryClient } from '@tanstack/react-query';

/** A write. Whatever is on the screen is read again before it counts as done. */
export function useChange<Result, Input = void>(
  write: (input: Input) => Promise<Result>,
  onDone?: (result: Result) => void,
) {
  const cache = useQueryClient();
  return useMutation({
    mutationFn: write,
    async onSuccess(result) {
      onDone?.(result);
      await cache.invalidateQueries();
    },
  });
}
