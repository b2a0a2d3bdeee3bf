const { createInterface } = require("node:readline");

/** Does the job that each line of input names, and answers as main.go does. */
module.exports = async function serve(jobs) {
  for await (const line of createInterface({ input: process.stdin })) {
    const [verb, ...args] = JSON.parse(line);
    const start = performance.now();
    try {
      const answer = String(await jobs[verb](...args));
      console.log(JSON.stringify({ ms: performance.now() - start, answer }));
    } catch (error) {
      console.log(JSON.stringify({ failure: String(error) }));
    }
  }
};
