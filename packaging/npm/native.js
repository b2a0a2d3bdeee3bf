// Puts this machine's binary in the launcher's place, so that no call pays for starting Node.
// npm runs this before it links commands, which is why its Windows shims call the binary directly too.
"use strict";
const fs = require("node:fs");
const path = require("node:path");

const binary = path.join(__dirname, "native", `drover-${process.platform}-${process.arch}${process.platform === "win32" ? ".exe" : ""}`);
// Windows needs the extension, and package.json can name only one file for all systems.
const launcher = path.join(__dirname, "bin", "drover.exe");

function replaceLauncher() {
  const draft = `${launcher}.${process.pid}`;
  try {
    fs.copyFileSync(binary, draft, fs.constants.COPYFILE_FICLONE);
    fs.chmodSync(draft, 0o755);
    fs.renameSync(draft, launcher);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

module.exports = { binary, replaceLauncher };
if (require.main === module) replaceLauncher();
