// The stream of calls to the command. `crates/web` says what each means.

import { pageOnly } from "./bitmaps.js";
import { scope, settings } from "./hooks.js";
import { request } from "./loads.js";

/** The stream is sent once it is this long, and at the end of each tick. */
const CHUNK_BYTES = 1 << 20;

/** @type {(base64: string) => void} */
const binding = scope.laigeSceneCalls;
delete scope.laigeSceneCalls;

/** Only the top document is recorded. In a frame, the clock stands still. */
export const isInFrame = window !== top;

const encoder = new TextEncoder();
const NO_BYTES = new Uint8Array();
/** @type {number[]} */
const NO_NUMBERS = [];
/** @type {Map<string, number>} The number of each name that has been sent. */
const names = new Map();
/** @type {Map<string, Uint8Array>} */
const encoded = new Map();
let stream = new Uint8Array(2 * CHUNK_BYTES);
let view = new DataView(stream.buffer);
let [end, lastObject, selected] = [0, 0, 0];

/** @type {(bytes: Uint8Array) => string} */
export const toBase64 = (bytes) => /** @type {any} */ (bytes).toBase64();

/** @type {(text: string) => Uint8Array} Most texts are colours, which come again and again. */
const utf8 = (text) => {
  let bytes = encoded.get(text);
  if (!bytes) {
    if (encoded.size > 4096) encoded.clear();
    encoded.set(text, (bytes = encoder.encode(text)));
  }
  return bytes;
};

/** @type {(name: number, numbers: ArrayLike<number>, bytes: Uint8Array) => void} Adds a call, in the form that `stream.rs` reads. */
const write = (name, numbers, bytes) => {
  const [count, length] = [numbers.length, bytes.length];
  const next = end + 12 + 8 * count + length + (-length & 3);
  if (next > stream.length) {
    const larger = new Uint8Array(next);
    larger.set(stream.subarray(0, end));
    [stream, view] = [larger, new DataView(larger.buffer)];
  }
  const out = view;
  out.setUint32(end, name, true);
  out.setUint32(end + 4, count, true);
  out.setUint32(end + 8, length, true);
  let at = end + 12;
  for (let index = 0; index < count; index++, at += 8) out.setFloat64(at, Number(numbers[index]), true);
  if (length > 0) {
    out.setUint32(next - 4, 0);
    stream.set(bytes, at);
  }
  end = next;
};

/**
 * @param {string} name
 * @param {ArrayLike<number>} numbers
 * @param {string | Uint8Array} data
 */
export function send(name, numbers = NO_NUMBERS, data = NO_BYTES) {
  if (isInFrame && name !== "page.refuse") return;
  if (end > CHUNK_BYTES) flush();
  let number = names.get(name);
  if (number === undefined) {
    names.set(name, (number = names.size + 1));
    write(0, [number], encoder.encode(name));
  }
  write(number, numbers, typeof data === "string" ? utf8(data) : data);
}

/** The words of the stream as it was when the page was last at rest, and room for their changes. */
let [earlier, packed] = [new Int32Array(), new Int32Array()];
let earlierCount = 0;

/** The stream as its changes from `earlier`, in the form that `changes.rs` reads. */
function changes() {
  const words = new Int32Array(stream.buffer, 0, end / 4);
  if (words.length > earlier.length) [earlier, packed, earlierCount] = [new Int32Array(2 * words.length), new Int32Array(3 * words.length + 3), 0];
  const [old, out, known] = [earlier, packed, earlierCount];
  let count = 1;
  out[0] = words.length;
  for (let first = 0; first < words.length; first += 16) {
    const [at, last] = [count++, Math.min(first + 16, words.length)];
    let mask = 0;
    for (let index = first; index < last; index++) {
      const word = /** @type {number} */ (words[index]);
      if (index < known && word === old[index]) continue;
      mask |= (word === 0 ? 0x10000 : 1) << (index - first);
      if (word !== 0) out[count++] = word;
    }
    out[at] = mask;
  }
  earlier.set(words);
  earlierCount = words.length;
  return new Uint8Array(out.buffer, 0, 4 * count);
}

/** A full stop tells the command that the page is at rest, and waits for no answer. */
export function flush(isAtRest = false) {
  if (end > 0) binding(isAtRest ? `.${toBase64(changes())}` : toBase64(stream.subarray(0, end)));
  end = 0;
}

/** @type {(address: string) => string} */
export const readNow = (address) => {
  const asked = new request.Class();
  Reflect.apply(request.open, asked, ["GET", address, false]);
  request.send.call(asked);
  return asked.responseText;
};

/** @type {() => Uint8Array<ArrayBuffer>} Waits for the answer to the last call. */
export const answer = () => {
  flush();
  return scope.Uint8Array.fromBase64(readNow(`${settings.origin}/.laige-scene/answer`));
};

const collected = new FinalizationRegistry((/** @type {number} */ id) => send("page.forget", [id]));

/** @type {(object?: object) => number} An id. The command is told when its object has been collected. */
export const newId = (object) => {
  if (object) collected.register(object, lastObject + 1);
  return ++lastObject;
};

/** @type {(canvas: number) => void} With 0, the next call selects its canvas again. */
export const select = (canvas) => {
  if (canvas !== selected && canvas !== 0) send("page.select", [canvas]);
  selected = canvas;
};

/** @type {(what: string) => void} Ends the recording. */
export const refuse = (pageOnly.refuse = (what) => {
  send("page.refuse", [], what);
  flush();
});
