// The jobs of main.go, with playwright-core: node playwright.cjs BROWSER
const { chromium } = require("playwright-core");
const serve = require("./serve.cjs");

async function main(executablePath) {
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(60_000);
  await serve({
    go: (url) => page.goto(url),
    eval: (js) => page.evaluate(js),
    text: (css) => page.innerText(css),
    fill: (css, value) => page.fill(css, value),
    click: (css) => page.click(css),
    screenshot: async () => (await page.screenshot()).toString("latin1", 1, 4),
    async flow(url) {
      await page.goto(url);
      await page.fill("#nickname", "ada");
      await page.check("#news");
      await page.selectOption("#plan", "pro");
      await page.click("#save");
    },
  });
  await browser.close();
}

void main(process.argv[2]);
