/** A pointer that moves this many pixels is dragging, and its click is dropped. */
const DRAG_PIXELS = 8;
/** The closest view still shows this many cells across. */
const FEWEST_CELLS = 5;

/** Magnifies part of an SVG board: by a pinch or Ctrl and the wheel, and then a drag moves it. */
export class Zoom {
  /** The size of a screen pixel, in cells. */
  pixel = 0;
  #whole = { x: 0, y: 0, width: 1, height: 1 };
  #centre = [0, 0];
  #scale = 1;
  #isAllowed = false;
  /** Where each pointer that is down was last. @type {Map<number, DOMPoint>} */
  #pointers = new Map();
  /** How far the pointers have moved since the first went down. */
  #travel = 0;
  #element;
  #changed;

  /** @param {SVGSVGElement} element @param {() => void} changed Called when the scale on screen changes. */
  constructor(element, changed) {
    this.#element = element;
    this.#changed = changed;
    new ResizeObserver(() => this.#measure()).observe(element);
    element.addEventListener("pointerdown", ({ pointerId, clientX, clientY, isPrimary }) => {
      if (isPrimary) [this.#pointers, this.#travel] = [new Map(), 0];
      this.#pointers.set(pointerId, new DOMPoint(clientX, clientY));
    });
    element.addEventListener("pointermove", (event) => this.#drag(event));
    for (const type of /** @type {const} */ (["pointerup", "pointercancel", "pointerleave"])) {
      element.addEventListener(type, ({ pointerId }) => this.#pointers.delete(pointerId));
    }
    element.addEventListener("click", (event) => {
      if (this.isZoomed && this.#travel > DRAG_PIXELS) event.stopImmediatePropagation();
    });
    element.addEventListener("wheel", (event) => {
      if (!this.#isAllowed || !(event.ctrlKey || this.isZoomed)) return;
      event.preventDefault();
      this.by(2 ** (-event.deltaY / 300), this.#onBoard(event.clientX, event.clientY));
    });
  }

  get isZoomed() {
    return this.#scale > 1;
  }

  get canGrow() {
    return this.#scale < this.#largestScale;
  }

  /** Shows a whole board. @param {string} viewBox @param {boolean} isAllowed */
  reset(viewBox, isAllowed) {
    const [x, y, width, height] = viewBox.split(" ").map(Number);
    this.#whole = { x, y, width, height };
    this.#isAllowed = isAllowed;
    this.#scale = 1;
    this.#element.classList.toggle("zoomable", isAllowed);
    this.#show(this.#centre);
  }

  /** @param {number} factor @param {number[]} [fixed] The point of the board that stays where it is. */
  by(factor, fixed = this.#centre) {
    const before = this.#scale;
    this.#scale = Math.max(1, Math.min(this.#largestScale, before * factor));
    this.#show(fixed.map((value, axis) => value + ((this.#centre[axis] - value) * before) / this.#scale));
  }

  /** Brings a point of the board into view. @param {number} x @param {number} y */
  reveal(x, y) {
    const reach = [this.#whole.width, this.#whole.height].map((side) => side / this.#scale / 2 - 1);
    if ([x, y].some((value, axis) => Math.abs(value - this.#centre[axis]) > reach[axis])) this.#show([x, y]);
  }

  get #largestScale() {
    return this.#isAllowed ? Math.max(this.#whole.width, this.#whole.height) / FEWEST_CELLS : 1;
  }

  /** @param {PointerEvent} event */
  #drag({ pointerId, clientX: x, clientY: y }) {
    const from = this.#pointers.get(pointerId);
    if (!from) return;
    const other = [...this.#pointers.values()].find((point) => point !== from);
    this.#pointers.set(pointerId, new DOMPoint(x, y));
    this.#travel += Math.hypot(x - from.x, y - from.y);
    if (other) {
      const factor = Math.hypot(x - other.x, y - other.y) / Math.hypot(from.x - other.x, from.y - other.y);
      if (Number.isFinite(factor)) this.by(factor, this.#onBoard(other.x, other.y));
    } else if (this.isZoomed && this.#travel > DRAG_PIXELS) {
      this.#show([this.#centre[0] - (x - from.x) * this.pixel, this.#centre[1] - (y - from.y) * this.pixel]);
    }
  }

  /** @param {number} clientX @param {number} clientY */
  #onBoard(clientX, clientY) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.#element.getScreenCTM()?.inverse());
    return [x, y];
  }

  /** Centres the view as near to a point as the board's edges allow. @param {number[]} point */
  #show([wantedX, wantedY]) {
    const whole = this.#whole;
    const [width, height] = [whole.width / this.#scale, whole.height / this.#scale];
    const x = Math.max(whole.x, Math.min(whole.x + whole.width - width, wantedX - width / 2));
    const y = Math.max(whole.y, Math.min(whole.y + whole.height - height, wantedY - height / 2));
    this.#centre = [x + width / 2, y + height / 2];
    this.#element.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
    this.#element.classList.toggle("zoomed", this.isZoomed);
    this.#measure();
  }

  #measure() {
    const pixel = 1 / (this.#element.getScreenCTM()?.a || 1);
    if (pixel === this.pixel) return;
    this.pixel = pixel;
    this.#changed();
  }
}
