/** @import { Bytes } from "./noise.js" */

/** Why a call got no answer, in words for the user. */
export class Unreachable extends Error {}

/** @type {Record<number, string>} */
const closings = { 4404: "Your PC is off, asleep, or not running “pawl serve”.", 4429: "The relay is busy." };

/** A WebSocket to a room of the relay, whose frames are awaited one by one. */
export class Socket {
  #socket;
  /** @type {Bytes[]} */
  #frames = [];
  #wake = () => {};
  /** @type {Unreachable | undefined} */
  #end;

  /** @param {string} room */
  constructor(room) {
    const socket = (this.#socket = new WebSocket(new URL(`relay/device/${room}`, location.href).href.replace(/^http/, "ws")));
    let why = "The relay cannot be reached.";
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      why = "The connection to your PC was lost.";
      this.#wake();
    };
    socket.onmessage = ({ data }) => {
      this.#frames.push(new Uint8Array(data instanceof ArrayBuffer ? data : []));
      this.#wake();
    };
    socket.onclose = ({ code }) => this.close(closings[code] ?? why);
  }

  /** @param {string} why */
  close(why) {
    this.#end ??= new Unreachable(why);
    this.#socket.close();
    this.#wake();
  }

  /** @param {Bytes} frame is lost if the socket has closed, which the reader is told */
  send(frame) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(frame);
  }

  /** @param {number} patience in ms */
  opened = (patience) => this.#until(() => this.#socket.readyState === WebSocket.OPEN, patience, "The relay cannot be reached.");

  /** @param {number} patience in ms */
  async next(patience) {
    await this.#until(() => this.#frames.length > 0, patience, "Your PC does not answer.");
    return /** @type {Bytes} */ (this.#frames.shift());
  }

  /** @param {() => boolean} ready @param {number} patience @param {string} late */
  async #until(ready, patience, late) {
    const timer = setTimeout(() => this.close(late), patience);
    while (!ready() && !this.#end) await new Promise((resolve) => (this.#wake = () => resolve(null)));
    clearTimeout(timer);
    if (!ready()) throw this.#end;
  }
}
