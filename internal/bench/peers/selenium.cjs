// The flow of main.go, with Selenium's own client: node selenium.cjs FIREFOX GECKODRIVER
const { Builder, By } = require("selenium-webdriver");
const firefox = require("selenium-webdriver/firefox");
const serve = require("./serve.cjs");

async function main(binary, geckodriver) {
  const proxy = { proxyType: "manual", httpProxy: "127.0.0.1:9", sslProxy: "127.0.0.1:9" };
  const options = new firefox.Options().setBinary(binary).addArguments("--headless").setProxy(proxy).setPreference("network.proxy.failover_direct", false);
  const driver = await new Builder().forBrowser("firefox").setFirefoxOptions(options).setFirefoxService(new firefox.ServiceBuilder(geckodriver)).build();
  const find = (css) => driver.findElement(By.css(css));
  await serve({
    text: (css) => find(css).getText(),
    async flow(url) {
      await driver.get(url);
      await find("#nickname").sendKeys("ada");
      await find("#news").click();
      await find("#plan option[value=pro]").click();
      await find("#save").click();
    },
  });
  await driver.quit();
}

void main(...process.argv.slice(2));
