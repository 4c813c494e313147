/** Works a result out once for each object, and keeps it only as long as that object. */
export function cached<Key extends object, Result extends object>(compute: (key: Key) => Result): typeof compute {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    let result = results.get(key);
    if (!result) results.set(key, (result = compute(key)));
    return result;
  };
}

/** A table's entry, which is made if it is not there yet. */
export function obtain<Key, Entry extends object>(table: Map<Key, Entry>, key: Key, make: () => Entry): Entry {
  let entry = table.get(key);
  if (!entry) table.set(key, (entry = make()));
  return entry;
}

/** Works a result out the first time that it is asked for. */
export function lazy<Result extends object>(compute: () => Result): typeof compute {
  let result: Result | undefined;
  return () => (result ??= compute());
}
