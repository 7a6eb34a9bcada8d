// Drives the monitor and reports in headless Chromium. test_monitor.py runs its scenarios.
// Usage: node browser.js SCENARIO ARGUMENT...

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { once } from "node:events";
import { chromium } from "playwright-core";

const browser = await chromium.launch({
  executablePath: execSync("command -v chromium").toString().trim(),
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
  ],
});
const page = await browser.newPage({ viewport: { width: 1440, height: 1000 } });
page.setDefaultTimeout(60000);
const problems = [];
page.on("pageerror", (error) => problems.push(error.message));
page.on(
  "console",
  (message) => message.text().includes("Content Security Policy") && problems.push(message.text()),
);

const press = (name) => page.getByRole("button", { name, exact: true }).click();
const see = (text) => page.getByText(text).first().waitFor();
const drawn = (count) =>
  page.waitForFunction((n) => Object.keys(Chart.instances).length >= n, count);

/** Has the test do something, and waits until it is done. */
async function ask(what) {
  console.log(what);
  await once(process.stdin, "data");
}

async function download(button) {
  const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return file.suggestedFilename();
}

const scenarios = {
  async operator(url, token, calibration) {
    const hostile = "<img src=x onerror=alert(1)>";
    await page.goto(url);
    await page.getByLabel("Token", { exact: true }).fill(token);
    await page.keyboard.press("Enter");
    await press("New study");
    await page.getByLabel("Title").fill(hostile);
    await page.getByLabel("Field size").fill("2");
    await page
      .getByLabel("Calibration file")
      .setInputFiles({ name: "bad.csv", mimeType: "text/csv", buffer: Buffer.from("nothing") });
    await press("Create study");
    await see("bad.csv holds no table of numbers");
    await page.getByLabel("Calibration file").setInputFiles(calibration);
    await press("Create study");
    await press("New session");
    await page.getByLabel("Participant's code").fill(hostile);
    await page.getByLabel("Age (years)").fill("41");
    await page.keyboard.press("Enter");
    await see("Waiting for the booth");
    await ask(`answer ${new URL(page.url()).hash.slice(1)}`);
    await see("5 of 200");
    await see("FEW_CHANNELS");
    await drawn(8);
    await ask("kill");
    await see("Connection lost");
    await ask("start");
    await see("Live");
    await press("Pause");
    await press("Resume");
    await press("Add note");
    await page.getByLabel("Note", { exact: true }).fill(`${hostile} note`);
    await press("Save note");
    await see(`${hostile} note`);
    await press("Finish");
    await press("Finish session");
    await see("finished");
    assert.match(await download(page.getByRole("button", { name: "Download export" })), /\.tar$/);
    await page.setViewportSize({ width: 360, height: 700 });
    await page.waitForFunction(() => document.documentElement.scrollWidth <= 360);
    await page.getByRole("link", { name: "All studies" }).click();
    await page.getByRole("link", { name: hostile }).waitFor();
    assert.equal(await page.locator("img").count(), 0);
  },

  async report(file, figures, text) {
    page.on(
      "request",
      (request) => /^(file|data):/.test(request.url()) || problems.push(request.url()),
    );
    await page.goto(`file://${file}`);
    await see(text);
    await page.pdf();
    await drawn(Number(figures));
    assert.equal(await page.locator("figure").count(), Number(figures));
    assert.match(await download(page.locator("figure button").first()), /\.png$/);
  },

  // For the benchmarks: prints the milliseconds until the text is on the page.
  async load(url, text) {
    await page.goto(url);
    await page.waitForFunction((wanted) => document.body.textContent.includes(wanted), text, {
      polling: 5,
    });
    console.log(await page.evaluate(() => performance.now()));
  },

  // For the benchmarks: prints the longest time from sending an answer to seeing it drawn.
  async update(url, session) {
    await page.goto(`${url}/#${session}`);
    await drawn(8);
    const delays = await page.evaluate(async (name) => {
      const { call } = await import("./api.js");
      const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
      const times = [];
      for (let i = 0; i < 20; i++) {
        const trial = await call("NextTrial", { session: name });
        await sleep(300 + 7 * i);
        const start = performance.now();
        await call("SubmitResponse", {
          session: name,
          trialNumber: trial.number,
          chosenPosition: 1,
        });
        while (
          !document
            .querySelectorAll("dd")[1]
            .textContent.startsWith(`${trial.trialsCompleted + 1} of`)
        )
          await sleep(2);
        times.push(performance.now() - start);
      }
      return times;
    }, session);
    console.log(Math.max(...delays));
  },
};

try {
  await scenarios[process.argv[2]](...process.argv.slice(3));
  assert.deepEqual(problems, []);
} finally {
  await browser.close();
  process.stdin.destroy();
}
