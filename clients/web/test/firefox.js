// The board in Debian's Firefox. Playwright needs a Firefox of its own, so Puppeteer drives this one by WebDriver BiDi.

import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { TIMEOUT_MS } from "../../js/test/daemon.js";
import { Board, DESKTOP, findProgram, policyOf, sourceOf } from "./board.js";

const MEDIA_TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

export function launchFirefox() {
  const executablePath = findProgram("FIREFOX", "firefox-esr", "firefox");
  return puppeteer.launch({ browser: "firefox", executablePath, timeout: TIMEOUT_MS, protocolTimeout: TIMEOUT_MS });
}

async function fromSources(request, headers) {
  if (request.method() !== "GET" || !request.url().startsWith("http") || request.headers()["sec-websocket-key"]) {
    return request.continue();
  }
  const path = sourceOf(request.url());
  await request.respond({ headers, contentType: MEDIA_TYPES[extname(path)], body: await readFile(path) });
}

/** It replaces the methods of Board that are written for Playwright. Of a device, it takes only the size. */
export class FirefoxBoard extends Board {
  #folders = [];

  static async open(browser, url, { viewport } = DESKTOP) {
    const page = await (await browser.createBrowserContext()).newPage();
    page.setDefaultTimeout(TIMEOUT_MS);
    await page.setViewport(viewport);
    if (process.env.KIBITZER_WEB_SOURCES) {
      await page.setRequestInterception(true);
      const headers = await policyOf(url);
      page.on("request", (request) => fromSources(request, headers));
    }
    const board = new FirefoxBoard(page, url);
    await page.goto(url.href);
    await board.sees("main");
    return board;
  }

  async close() {
    await this.page.browserContext().close();
    await Promise.all(this.#folders.map((folder) => rm(folder, { recursive: true })));
  }

  /** Not waitForFunction, which needs the `eval` that the page's security policy forbids. */
  async until(isSo, argument) {
    for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; await setTimeout(50)) {
      const found = await this.page.evaluateHandle(isSo, argument);
      if (await found.evaluate((value) => Boolean(value))) return found;
    }
    throw new Error(
      `the page never had ${JSON.stringify(argument)}; it says ${await this.page.$eval("body", (body) => body.innerText)}`,
    );
  }

  /** Waits for the first visible element that shows the text. */
  #find(selector, text = "") {
    const pattern = typeof text === "string" ? text.replace(/[^\w\s]/g, "\\$&") : text.source;
    return this.until(
      ([selector, pattern]) =>
        [...document.querySelectorAll(selector)].find(
          (each) => each.checkVisibility() && new RegExp(pattern).test(each.textContent),
        ),
      [selector, pattern],
    );
  }

  async sees(selector, text) {
    return (await this.#find(selector, text)).evaluate((element) => element.textContent);
  }

  async clickOn(selector, { hasText, position, clickCount } = {}) {
    const element = await this.#find(selector, hasText);
    await element.evaluate((element) => element.scrollIntoView({ block: "nearest" }));
    await element.click({ offset: position, count: clickCount });
  }

  click(name) {
    return this.clickOn("button", { hasText: new RegExp(`^\\s*${name}\\s*$`) });
  }

  /** Only lists. */
  async fill(values) {
    for (const [name, value] of Object.entries(values))
      await (await this.#find(`[name=${name}]`)).select(String(value));
  }

  async choose(name, content) {
    const folder = await mkdtemp(join(tmpdir(), "kibitzer-"));
    this.#folders.push(folder);
    await writeFile(join(folder, name), content);
    await (await this.page.$("#file")).uploadFile(join(folder, name));
  }
}
