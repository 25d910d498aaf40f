// Chromium on the web board, driven as a person would drive it.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { TIMEOUT_MS } from "../../js/test/daemon.js";

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

export function launch() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM || onPath.find(existsSync);
  if (!executablePath) throw new Error("the browser tests need Chromium: put it on the PATH, or name it in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"], timeout: TIMEOUT_MS });
}

/** Answers with the working copy of a file, in place of the one embedded in the daemon. */
async function fromSources(route) {
  if (route.request().method() !== "GET") return route.continue();
  const name = new URL(route.request().url()).pathname.replace(/^\/$/, "/index.html");
  const path = fileURLToPath(new URL(name === "/kibitzer.js" ? `../../js${name}` : `..${name}`, import.meta.url));
  await route.fulfill({ path });
}

export class Board {
  /** Uncaught errors, and requests to anywhere but the daemon. */
  faults = [];
  /** The JSON-RPC messages that the page has sent. */
  sent = [];

  static async open(browser, url, device = DESKTOP) {
    const context = await browser.newContext(device);
    context.setDefaultTimeout(TIMEOUT_MS);
    if (process.env.KIBITZER_WEB_SOURCES) {
      await context.grantPermissions(["local-network-access"]);
      await context.route(`${url.origin}/**`, fromSources);
    }
    const board = new Board(await context.newPage(), url);
    await board.page.goto(url.href);
    await board.page.locator("main:visible, #token:visible").waitFor();
    return board;
  }

  constructor(page, { host }) {
    this.page = page;
    const expectDaemon = (url) => new URL(url).host === host || this.faults.push(`a request to ${url}`);
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on(
      "console",
      (message) => /Content.Security.Policy/i.test(message.text()) && this.faults.push(message.text()),
    );
    page.on("request", (request) => expectDaemon(request.url()));
    page.on("websocket", (socket) => {
      expectDaemon(socket.url());
      socket.on("framesent", ({ payload }) => this.sent.push(JSON.parse(payload)));
    });
  }

  close() {
    return this.page.context().close();
  }

  /** Waits until an element shows the text, and gives all that it shows. */
  async sees(selector, hasText) {
    const element = this.page.locator(selector, { hasText }).first();
    await element.waitFor();
    return element.textContent();
  }

  /** Waits until there are just so many of an element. */
  async counts(selector, count) {
    await this.page.waitForFunction(
      ([selector, count]) => document.querySelectorAll(selector).length === count,
      [selector, count],
    );
  }

  /** Waits until the move list is so long, and gives its moves. */
  async moves(count) {
    const selector = "#moves > div > div > button";
    await this.counts(selector, count);
    return this.page.locator(selector).evaluateAll((buttons) => buttons.map((each) => each.firstChild.textContent));
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  click(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** Sets the visible fields of these names. */
  async fill(values) {
    for (const [name, value] of Object.entries(values)) {
      const field = this.page.locator(`[name=${name}]:visible`).last();
      if (typeof value === "boolean") await field.setChecked(value);
      else if (await field.evaluate((element) => element.matches("select"))) await field.selectOption(String(value));
      else await field.fill(String(value));
    }
  }

  async newGame(values) {
    await this.click("New game");
    await this.fill(values);
    await this.click("Start");
    await this.page.locator("#new-game").waitFor({ state: "hidden" });
  }

  /** Clicks the middle of a square cell. */
  clickCell(column, row, selector = "#board") {
    return this.#clickAt(column + 0.5, row + 0.5, selector);
  }

  /** Clicks a cell of a Strands board by its name. */
  clickHex(name, side) {
    const row = 2 * side - 2 - (name.charCodeAt(0) - "a".charCodeAt(0));
    const indent = Math.abs(row - (side - 1)) / 2;
    return this.#clickAt(indent + Number(name.slice(1)) - 0.5, ((row + 0.5) * Math.sqrt(3)) / 2, "#board");
  }

  async #clickAt(x, y, selector) {
    const element = this.page.locator(selector);
    const position = await element.evaluate(
      (svg, [x, y]) => {
        const [point, box] = [new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()), svg.getBoundingClientRect()];
        return { x: point.x - box.x, y: point.y - box.y };
      },
      [x, y],
    );
    await element.click({ position });
  }

  /** The game as Import / export gives it. */
  async exported() {
    await this.click("Import / export");
    const text = await this.page.locator("#share [name=text]").inputValue();
    await this.click("Close");
    return JSON.parse(text);
  }

  async import(text) {
    if (await this.page.locator("#share").isHidden()) await this.click("Import / export");
    await this.fill({ text });
    await this.click("Import");
  }
}
