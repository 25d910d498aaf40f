/** Stands between a page and its daemon, so that a test decides when messages arrive, whatever the machine's speed. */
export class Wire {
  /** The JSON-RPC messages that the page has sent. */
  sent = [];
  #isHeld = () => false;
  #held = [];
  #page;

  static async tap(page) {
    const wire = new Wire();
    await page.routeWebSocket(/./, (socket) => wire.#join(socket, socket.connectToServer()));
    return wire;
  }

  #join(page, daemon) {
    this.#page = page;
    const pass = (to, text) => (this.#isHeld(JSON.parse(text)) ? this.#held.push([to, text]) : to.send(text));
    page.onMessage((text) => {
      this.sent.push(JSON.parse(text));
      pass(daemon, text);
    });
    daemon.onMessage((text) => pass(page, text));
  }

  /** Keeps back the messages, in either direction, that pass a test. */
  hold(isHeld) {
    this.#isHeld = isHeld;
  }

  /** Lets all messages through, the held ones first. */
  release() {
    const held = this.#held;
    this.discard();
    for (const [to, text] of held) to.send(text);
  }

  /** Lets later messages through, and loses the held ones. */
  discard() {
    [this.#held, this.#isHeld] = [[], () => false];
  }

  /** Sends the page a notification in the daemon's name. */
  notify(method, params) {
    this.#page.send(JSON.stringify({ jsonrpc: "2.0", method, params }));
  }

  /** Answers a request in the daemon's name. */
  answer(id, result) {
    this.#page.send(JSON.stringify({ jsonrpc: "2.0", id, result }));
  }

  /** Waits until the page's latest request of a method passes a test, and gives it. */
  async latest(method, isWanted = () => true) {
    for (;;) {
      const request = this.sent.findLast((message) => message.method === method);
      if (request && isWanted(request.params)) return request;
      await new Promise((resolve) => setTimeout(resolve, 20).unref());
    }
  }
}
