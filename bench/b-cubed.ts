// Precision and recall by record, counted from whole results and the whole truth.

/** For each record, the records that it matches. */
export type Sets = readonly (readonly number[])[];

interface Found {
  readonly pairs?: readonly { readonly left: number; readonly right: number }[];
  readonly clusters?: readonly unknown[];
}

/** The matches of each record of the left table, or of the one table. */
export function setsOf({ pairs = [], clusters }: Found, count: number): Sets {
  const sets = Array.from({ length: count }, (): number[] => []);
  for (const { left, right } of pairs) sets[left].push(right);
  const members = new Map<unknown, number[]>();
  clusters?.forEach((id, row) => {
    members.set(id, [...(members.get(id) ?? []), row]);
  });
  return clusters?.map((id, row) => members.get(id)?.filter((other) => other !== row) ?? []) ?? sets;
}

export function bCubed(predicted: Sets, truth: Sets): { precision: number; recall: number } {
  function meanShare(some: Sets, others: Sets): number {
    const shares = some.flatMap((set, row) =>
      set.length > 0 ? set.filter((one) => others[row].includes(one)).length / set.length : [],
    );
    return shares.reduce((total, share) => total + share, 0) / shares.length;
  }
  return { precision: meanShare(predicted, truth), recall: meanShare(truth, predicted) };
}
