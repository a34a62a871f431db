const freshForMs = 5000;

/** Gives callers with the same arguments one answer for a few seconds, since each request starts a process. */
export function shareBriefly<Args extends unknown[], T>(load: (...args: Args) => T): (...args: Args) => T {
  const answers = new Map<string, T>();
  return (...args) => {
    const key = JSON.stringify(args);
    if (!answers.has(key)) {
      answers.set(key, load(...args));
      setTimeout(() => answers.delete(key), freshForMs);
    }
    return answers.get(key) as T;
  };
}
