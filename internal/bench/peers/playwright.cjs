// The flow of main.go, with playwright-core: node playwright.cjs BROWSER URL
const { createInterface } = require("node:readline");
const { chromium } = require("playwright-core");

(async () => {
  const browser = await chromium.launch({ executablePath: process.argv[2] });
  const page = await browser.newPage();
  for await (const _ of createInterface({ input: process.stdin })) {
    await page.goto(process.argv[3]);
    await page.fill("#nickname", "ada");
    await page.check("#news");
    await page.selectOption("#plan", "pro");
    await page.click("#save");
    console.log(await page.textContent("#said"));
  }
  await browser.close();
})();
