// Chromium on the web board, driven as a person would drive it.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { TIMEOUT_MS } from "../../js/test/daemon.js";
import { Wire } from "./wire.js";

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };
/** Without live analysis, which would take the cores from a test that has no use for it. */
export const QUIET = { kept: { "kibitzer.settings.v1": '{"live": false}' } };

export function findProgram(variable, ...names) {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[variable] || onPath.find(existsSync);
  if (!path) throw new Error(`the browser tests need ${names[0]}: put it on the PATH, or name it in ${variable}`);
  return path;
}

export function launch() {
  const executablePath = findProgram("CHROMIUM", "chromium", "chromium-browser", "google-chrome");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"], timeout: TIMEOUT_MS });
}

/** The path of the working copy of a file that the daemon serves. */
export function sourceOf(address) {
  const name = new URL(address).pathname.replace(/^\/$/, "/index.html");
  return fileURLToPath(new URL(name === "/kibitzer.js" ? `../../js${name}` : `..${name}`, import.meta.url));
}

/** The daemon's security policy, under which the working files must run too. */
export async function policyOf({ origin }) {
  const name = "content-security-policy";
  return { [name]: (await fetch(origin, { method: "HEAD" })).headers.get(name) };
}

function fromSources(route, headers) {
  const request = route.request();
  return request.method() === "GET" ? route.fulfill({ path: sourceOf(request.url()), headers }) : route.continue();
}

export class Board {
  /** Uncaught errors, and requests to anywhere but the daemon. */
  faults = [];
  /** The JSON-RPC messages that the page has sent. */
  sent = [];

  /** Besides a device's, the options are `wired`, for a `wire`, and `kept`, for what localStorage starts with. */
  static async open(browser, url, { wired, kept, ...device } = {}) {
    const context = await browser.newContext({ ...DESKTOP, ...device });
    context.setDefaultTimeout(TIMEOUT_MS);
    if (process.env.KIBITZER_WEB_SOURCES) {
      await context.grantPermissions(["local-network-access"]);
      const headers = await policyOf(url);
      await context.route(`${url.origin}/**`, (route) => fromSources(route, headers));
    }
    if (kept) await context.addInitScript((kept) => localStorage.length || Object.assign(localStorage, kept), kept);
    const board = new Board(await context.newPage(), url);
    if (wired) board.wire = await Wire.tap(board.page);
    await board.page.goto(url.href);
    await board.page.locator("main:visible, #token:visible").waitFor();
    return board;
  }

  constructor(page, { host }) {
    this.page = page;
    const expectDaemon = (url) =>
      /^(blob|data):/.test(url) || new URL(url).host === host || this.faults.push(`a request to ${url}`);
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

  /** Waits until a function in the page gives true. */
  until(isSo, argument) {
    return this.page.waitForFunction(isSo, argument);
  }

  /** Waits until an element shows the text, and gives all that it shows. */
  async sees(selector, hasText) {
    const element = this.page.locator(selector, { hasText }).first();
    await element.waitFor();
    return element.textContent();
  }

  /** Waits until there are just so many of an element. */
  async counts(selector, count) {
    await this.until(([selector, count]) => document.querySelectorAll(selector).length === count, [selector, count]);
  }

  /** Waits until the move list is so long, and gives its moves. */
  async moves(count) {
    const selector = "#moves > div > div > button";
    await this.counts(selector, count);
    return this.page.$$eval(selector, (buttons) => buttons.map((each) => each.firstChild.textContent));
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  click(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** Presses a move's button under the board. A line of the analysis may have a button of the same name at any time. */
  play(name) {
    return this.clickOn(`#turn-controls [aria-label=${JSON.stringify(name)}]`);
  }

  clickOn(selector, { hasText, ...options } = {}) {
    return this.page.locator(selector, { hasText }).first().click(options);
  }

  value(selector) {
    return this.page.$eval(selector, (field) => field.value);
  }

  /** Sets the visible fields of these names. */
  async fill(values) {
    for (const [name, value] of Object.entries(values)) {
      if (await this.page.locator(`#advanced:not([open]) [name=${name}]`).count())
        await this.clickOn("#advanced summary");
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
    await this.counts("dialog[open]", 0);
  }

  async reload() {
    await this.page.reload();
    await this.sees("main");
  }

  /** Whether an element is wholly on the screen, with nothing over its middle. */
  isInView(selector) {
    return this.page.$eval(selector, (element) => {
      const { top, bottom, left, right } = element.getBoundingClientRect();
      const hit = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
      return top >= 0 && bottom <= innerHeight && left >= 0 && right <= innerWidth && element.contains(hit);
    });
  }

  /** Clicks a list's first button a third of a second after the next such change, however long the page takes to draw. */
  clickAfterChange(selector, change) {
    return this.page.$eval(
      selector,
      (list, change) => {
        const now = performance.now();
        const click = Object.defineProperty(new MouseEvent("click"), "timeStamp", { value: now + 333 });
        performance.now = () => now;
        const observer = new MutationObserver(() => {
          observer.disconnect();
          list.querySelector("button").dispatchEvent(click);
        });
        observer.observe(list, change);
      },
      change,
    );
  }

  /** Where each element is on the screen. */
  boxes(selector) {
    return this.page.$$eval(selector, (all) => all.map((each) => JSON.stringify(each.getBoundingClientRect())));
  }

  /** The colours in the editor. */
  async digits() {
    return (await this.page.locator("#editor-board .digit").allTextContents()).join("");
  }

  /** Clicks the middle of a square cell. */
  clickCell(column, row, selector = "#board") {
    return this.#clickAt(column + 0.5, row + 0.5, selector);
  }

  /** Clicks a cell of a Strands board by its name. */
  clickHex(name, side, options) {
    const row = 2 * side - 2 - (name.charCodeAt(0) - "a".charCodeAt(0));
    const indent = Math.abs(row - (side - 1)) / 2;
    return this.#clickAt(indent + Number(name.slice(1)) - 0.5, ((row + 0.5) * Math.sqrt(3)) / 2, "#board", options);
  }

  async #clickAt(x, y, selector, options) {
    const position = await this.page.$eval(
      selector,
      (svg, [x, y]) => {
        const [point, box] = [new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()), svg.getBoundingClientRect()];
        return { x: point.x - box.x, y: point.y - box.y };
      },
      [x, y],
    );
    await this.clickOn(selector, { position, ...options });
  }

  /** The link and the Setup that Share gives. */
  async shared() {
    await this.click("Share");
    const [link, text] = await Promise.all(["link", "text"].map((name) => this.value(`#share [name=${name}]`)));
    await this.click("Close");
    return { link, setup: JSON.parse(text) };
  }

  async exported() {
    return (await this.shared()).setup;
  }

  async import(text) {
    if (await this.page.locator("#import").isHidden()) await this.click("Open");
    await this.fill({ text });
    await this.click("Import");
  }

  choose(name, buffer, mimeType = "text/plain") {
    return this.page.locator("#file").setInputFiles({ name, mimeType, buffer: Buffer.from(buffer) });
  }

  /** Pastes or drops text, or the bytes of a PNG, on the element that has the focus. */
  transfer(type, content) {
    return this.page.evaluate(
      ([type, content]) => {
        const data = new DataTransfer();
        if (typeof content === "string") data.setData("text/plain", content);
        else data.items.add(new File([new Uint8Array(content)], "shot.png", { type: "image/png" }));
        const event = new Event(type, { bubbles: true, cancelable: true });
        document.activeElement.dispatchEvent(Object.assign(event, { clipboardData: data, dataTransfer: data }));
      },
      [type, typeof content === "string" ? content : [...content]],
    );
  }
}
