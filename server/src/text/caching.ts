/** Works a result out once for each object, and keeps it only as long as that object. */
export function cached<Key extends object, Result extends object>(compute: (key: Key) => Result): typeof compute {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    let result = results.get(key);
    if (!result) results.set(key, (result = compute(key)));
    return result;
  };
}
