// For back ends that have no console-style evaluation: turns statements that may use await or
// return, and whose value is that of the last, into a plain script. It only parses them.

function parses(body: string): boolean {
  try {
    return Boolean(new Function(body));
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    throw error;
  }
}

// The last statement is looked for this far back. Each try parses the whole script.
const tries = 200;

/** scope holds declarations for the statements to see. */
export function asScript(source: string, scope: string): string {
  const trimmed = source.replace(/[\s;]+$/, "");
  const called = (body: string): string => `(async()=>{${scope}${body}\n})()`;
  // An object or a function by itself is meant as a value, not as a block or a declaration.
  if (parses(called(`return(${trimmed}\n)`))) return called(`return(${trimmed}\n)`);
  // A static block takes neither await nor return. What needs neither has a value of its own.
  if (parses(`class _{static{${source}\n}}`)) return `{${scope}void 0;${source}\n}`;
  const ends = [...trimmed.matchAll(/[;}\n]/g)].slice(-tries);
  for (let end = ends.pop(); end; end = ends.pop()) {
    const [head, last] = [trimmed.slice(0, end.index + 1), trimmed.slice(end.index + 1)];
    const script = called(`${head};return(${last}\n)`);
    // A line that begins with a bracket or an operator goes on with the one before.
    if ((end[0] === ";" || !/^\s*[([`+\-/]/.test(last) || /;\s*$/.test(head)) && parses(script)) return script;
  }
  return called(source);
}
