/** Announces named changes. Listeners read what they need from the emitter itself. @template {string} Change */
export class Emitter {
  #target = new EventTarget();

  /** @param {Change[]} changes @param {() => void} listener */
  on(changes, listener) {
    for (const change of changes) this.#target.addEventListener(change, () => listener());
  }

  /** @protected @param {Change} change */
  emit(change) {
    this.#target.dispatchEvent(new Event(change));
  }
}
