// One encrypted connection to the PC, and the calls on it. The PC's half, and the meaning of each frame, is in pkg/relay.

/** @import { Bytes, Cipher } from "./noise.js" */
import { concat, initiate, sha256 } from "./noise.js";
import { Socket, Unreachable } from "./socket.js";

const kinds = { welcome: 1, unpaired: 2, beat: 3, head: 4, more: 5, last: 6, cancel: 7 };
const headerSize = 5;
const chunkSize = 65535 - 16 - headerSize;
const mostUnread = 64 << 20;
const handshakePatience = 10_000;
// The PC sends a beat every 15 s.
const longestSilence = 40_000;
const tampered = "Something between here and your PC changed a message, so it was refused.";

const encode = (/** @type {string} */ text) => new TextEncoder().encode(text);

/** The PC has said, under its own key, that it does not know this device. */
export class Unpaired extends Error {}

/** @typedef {{pc: Bytes, keys: CryptoKeyPair}} Pairing the PC's public key, and this browser's keys */
/** @typedef {{head: string, deliver: () => void, body: ReadableStreamDefaultController<Bytes>, fail: (why: Error) => void}} Call */

/** The PC's routing id. @param {Bytes} pc */
export const roomOf = async (pc) => [...(await sha256(pc)).slice(0, 16)].map((byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * Connects, and returns once the PC has welcomed this device.
 * @param {Pairing} pairing @param {{secret: Bytes, name: string}} [invitation] for the first time
 */
export async function openLine({ pc, keys }, invitation) {
  const { first, finish } = await initiate({ prologue: encode("pawl relay 1"), keys, responder: pc, psk: invitation?.secret });
  const socket = new Socket(await roomOf(pc));
  try {
    await socket.opened(handshakePatience);
    socket.send(concat([invitation ? 2 : 1], first));
    const { third, outward, inward } = await finish(await socket.next(handshakePatience), encode(invitation?.name ?? ""));
    socket.send(third);
    const line = new Line(socket, outward, inward);
    await line.start();
    return line;
  } catch (error) {
    socket.close(tampered);
    throw known(error);
  }
}

/** Any other failure is that of a frame to decrypt or to make sense. @param {unknown} error */
const known = (error) => (error instanceof Unreachable || error instanceof Unpaired ? error : new Unreachable(tampered));

export class Line {
  #socket;
  #outward;
  #inward;
  /** @type {Map<number, Call>} */
  #calls = new Map();
  #lastCall = 0;
  #sending = Promise.resolve();
  /** Why it has ended, if it has. @type {Error | undefined} */
  ended;
  /** What to subscribe to the PC's pushes with. */
  pushKey = new Uint8Array();

  /** @param {Socket} socket @param {Cipher} outward @param {Cipher} inward */
  constructor(socket, outward, inward) {
    this.#socket = socket;
    this.#outward = outward;
    this.#inward = inward;
  }

  async start() {
    const { kind, data } = await this.#receive(handshakePatience);
    if (kind !== kinds.welcome) throw new TypeError("no welcome");
    this.pushKey = data;
    this.#listen().catch((error) => this.close(known(error)));
  }

  /** @param {Error} why */
  close(why) {
    this.ended ??= why;
    this.#socket.close(why.message);
    for (const call of this.#calls.values()) call.fail(this.ended);
  }

  /**
   * Sends a request once, and resolves when the reply is whole, or has begun if it is a stream of events.
   * @param {string} method @param {string} path @param {{body?: string, signal?: AbortSignal}} options
   * @returns {Promise<Response>}
   */
  call(method, path, { body, signal }) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.ended) throw this.ended;
      const id = ++this.#lastCall;
      const giveUp = () => this.#giveUp(id, new Unreachable("The call was given up."));
      /** @param {ReadableStreamDefaultController<Bytes>} controller */
      const start = (controller) => this.#calls.set(id, {
        body: controller,
        head: "",
        deliver() {
          resolve(new Response(stream, { status: Number(this.head.slice(0, 3)), headers: { "Content-Type": this.head.slice(4) } }));
        },
        fail: (why) => {
          this.#calls.delete(id);
          controller.error(why);
          reject(why);
        },
      });
      /** @type {ReadableStream<Bytes>} */
      const stream = new ReadableStream({ start, cancel: giveUp }, new ByteLengthQueuingStrategy({ highWaterMark: mostUnread }));
      signal?.addEventListener("abort", giveUp);
      this.#send(kinds.head, id, encode(`${method} ${path}`).slice(0, chunkSize));
      let rest = encode(body ?? "");
      for (; rest.length > chunkSize; rest = rest.subarray(chunkSize)) this.#send(kinds.more, id, rest.subarray(0, chunkSize));
      this.#send(kinds.last, id, rest);
    });
  }

  /** @param {number} id @param {Error} why */
  #giveUp(id, why) {
    if (this.#calls.has(id)) this.#send(kinds.cancel, id);
    this.#calls.get(id)?.fail(why);
  }

  /** Frames leave in the order of their numbers, however long each takes to seal. @param {number} kind @param {number} id */
  #send(kind, id, data = new Uint8Array()) {
    const frame = concat([kind, 0, 0, 0, 0], data);
    new DataView(frame.buffer).setUint32(1, id);
    const sealed = this.#outward.seal(frame);
    this.#sending = this.#sending.then(async () => this.#socket.send(await sealed));
  }

  /** @param {number} patience */
  async #receive(patience) {
    const frame = await this.#inward.open(await this.#socket.next(patience));
    if (frame[0] === kinds.unpaired) throw new Unpaired("This device is not paired.");
    return { kind: frame[0], id: new DataView(frame.buffer).getUint32(1), data: frame.slice(headerSize) };
  }

  async #listen() {
    for (;;) {
      const { kind, id, data } = await this.#receive(longestSilence);
      const call = this.#calls.get(id);
      if (kind === kinds.beat) this.#send(kinds.beat, 0);
      else if (!call) continue;
      else if (kind === kinds.cancel) call.fail(new Unreachable("Your PC could not answer."));
      else if (data.length > (call.body.desiredSize ?? 0)) this.#giveUp(id, new Unreachable("The answer is too large."));
      else this.#take(id, call, kind, data);
    }
  }

  /** @param {number} id @param {Call} call @param {number | undefined} kind @param {Bytes} data */
  #take(id, call, kind, data) {
    if (kind === kinds.head) call.head = new TextDecoder().decode(data);
    else call.body.enqueue(data);
    if (kind === (call.head.endsWith("text/event-stream") ? kinds.head : kinds.last)) call.deliver();
    if (kind === kinds.last && this.#calls.delete(id)) call.body.close();
  }
}
