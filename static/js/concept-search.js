/** A search that gives its hits, null if a later one has overtaken it, or undefined if it failed. */
export function searcher(url) {
  let latest;
  return async (query, first = "") => {
    latest?.abort();
    const { signal } = (latest = new AbortController());
    if (query === null) return null;
    try {
      const response = await fetch(`${url}?${new URLSearchParams({ q: query.slice(0, 300), first })}`, { signal });
      return response.ok ? await response.json() : undefined;
    } catch {
      return signal.aborted ? null : undefined;
    }
  };
}
