// The form flow with Selenium's own client. For each address on stdin it prints the time taken and the page's title.
const { Builder, By } = require("selenium-webdriver");
const firefox = require("selenium-webdriver/firefox");
const { createInterface } = require("node:readline");

async function main(binary, geckodriver) {
  const proxy = { proxyType: "manual", httpProxy: "127.0.0.1:9", sslProxy: "127.0.0.1:9" };
  const options = new firefox.Options().setBinary(binary).addArguments("--headless").setProxy(proxy).setPreference("network.proxy.failover_direct", false);
  const driver = await new Builder().forBrowser("firefox").setFirefoxOptions(options).setFirefoxService(new firefox.ServiceBuilder(geckodriver)).build();
  try {
    for await (const address of createInterface({ input: process.stdin })) {
      const start = performance.now();
      await driver.get(address);
      await driver.findElement(By.css("#who")).sendKeys("Ada Lovelace");
      await driver.findElement(By.css("#gift")).click();
      await driver.findElement(By.css("#size option:nth-child(2)")).click();
      await driver.findElement(By.css("#send")).click();
      const took = performance.now() - start;
      console.log(`${took.toFixed(3)}ms ${await driver.getTitle()}`);
    }
  } finally {
    await driver.quit();
  }
}

void main(...process.argv.slice(1));
