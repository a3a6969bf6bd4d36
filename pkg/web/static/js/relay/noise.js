// The initiator of Noise_XK and Noise_XKpsk3 over 25519, AESGCM and SHA256. The PC's half is pkg/relay/noise.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const { subtle } = crypto;
const empty = new Uint8Array();
const keySize = 32;

/** @param {...ArrayLike<number>} parts */
export function concat(...parts) {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

/** @param {Bytes} data */
export const sha256 = async (data) => new Uint8Array(await subtle.digest("SHA-256", data));

/** No script can read the private half. */
export const newKeys = async () => /** @type {CryptoKeyPair} */ (await subtle.generateKey("X25519", false, ["deriveBits"]));

/** @param {CryptoKeyPair} keys */
const publicOf = async (keys) => new Uint8Array(await subtle.exportKey("raw", keys.publicKey));

/** @param {CryptoKeyPair} mine @param {Bytes} theirs */
async function agree(mine, theirs) {
  const peer = await subtle.importKey("raw", theirs, "X25519", true, []);
  return new Uint8Array(await subtle.deriveBits({ name: "X25519", public: peer }, mine.privateKey, 8 * keySize));
}

/** One direction of a connection. Each message takes its number when it is handed over. */
export class Cipher {
  #key;
  #count = 0n;

  /** @param {Bytes} key */
  constructor(key) {
    this.#key = subtle.importKey("raw", key, "AES-GCM", false, ["encrypt", "decrypt"]);
  }

  /** @param {Bytes} plaintext */
  seal = (plaintext, associated = empty) => this.#next("encrypt", plaintext, associated);

  /** Rejects any message but the peer's next. The connection must then end. @param {Bytes} message */
  open = (message, associated = empty) => this.#next("decrypt", message, associated);

  /** @param {"encrypt" | "decrypt"} way @param {Bytes} data @param {Bytes} additionalData */
  async #next(way, data, additionalData) {
    const iv = new Uint8Array(12);
    new DataView(iv.buffer).setBigUint64(4, this.#count++);
    return new Uint8Array(await subtle[way]({ name: "AES-GCM", iv, additionalData }, await this.#key, data));
  }
}

/** The framework's symmetric state. */
class Transcript {
  /** @type {Cipher | undefined} */
  cipher;

  /** @param {string} name of at most 32 letters */
  constructor(name) {
    this.chain = this.hash = new TextEncoder().encode(name.padEnd(keySize, "\0"));
  }

  /** @param {Bytes} material @returns {Promise<[Bytes, Bytes, Bytes]>} */
  async derive(material) {
    const key = await subtle.importKey("raw", material, "HKDF", false, ["deriveBits"]);
    const output = new Uint8Array(await subtle.deriveBits({ name: "HKDF", hash: "SHA-256", salt: this.chain, info: empty }, key, 3 * 8 * keySize));
    return [output.slice(0, keySize), output.slice(keySize, 2 * keySize), output.slice(2 * keySize)];
  }

  /** @param {Bytes} data */
  async mixHash(data) {
    this.hash = await sha256(concat(this.hash, data));
  }

  /** @param {Bytes} material */
  async mixKey(material) {
    const [chain, key] = await this.derive(material);
    [this.chain, this.cipher] = [chain, new Cipher(key)];
  }

  /** @param {Bytes} psk */
  async mixKeyAndHash(psk) {
    const [chain, hashed, key] = await this.derive(psk);
    [this.chain, this.cipher] = [chain, new Cipher(key)];
    await this.mixHash(hashed);
  }

  /** @param {"seal" | "open"} way @param {Bytes} data */
  async cryptAndHash(way, data) {
    const result = await /** @type {Cipher} */ (this.cipher)[way](data, this.hash);
    await this.mixHash(way === "seal" ? result : data);
    return result;
  }
}

/**
 * Starts a handshake. Send its first message, and give the reply to finish, which returns the third.
 * @param {{prologue: Bytes, keys: CryptoKeyPair, responder: Bytes, psk?: Bytes, payload?: Bytes, ephemeral?: CryptoKeyPair}} side
 *   the ephemeral keys are given only for test vectors
 */
export async function initiate({ prologue, keys, responder, psk, payload = empty, ephemeral }) {
  const oneTime = ephemeral ?? (await newKeys());
  const state = new Transcript(`Noise_XK${psk ? "psk3" : ""}_25519_AESGCM_SHA256`);
  /** @param {Bytes} key */
  async function mixEphemeral(key) {
    await state.mixHash(key);
    if (psk) await state.mixKey(key);
  }
  await state.mixHash(prologue);
  await state.mixHash(responder);

  // -> e, es
  const mine = await publicOf(oneTime);
  await mixEphemeral(mine);
  await state.mixKey(await agree(oneTime, responder));
  const first = concat(mine, await state.cryptAndHash("seal", payload));

  /** @param {Bytes} second @param {Bytes} lastPayload */
  async function finish(second, lastPayload) {
    // <- e, ee
    const theirs = second.slice(0, keySize);
    await mixEphemeral(theirs);
    await state.mixKey(await agree(oneTime, theirs));
    const received = await state.cryptAndHash("open", second.slice(keySize));

    // -> s, se, psk
    const identity = await state.cryptAndHash("seal", await publicOf(keys));
    await state.mixKey(await agree(keys, theirs));
    if (psk) await state.mixKeyAndHash(psk);
    const third = concat(identity, await state.cryptAndHash("seal", lastPayload));
    const [outKey, inKey] = await state.derive(empty);
    return { received, third, outward: new Cipher(outKey), inward: new Cipher(inKey) };
  }
  return { first, finish };
}
