// Turns a file into the params of the daemon's `import`, which does all the reading.

const MIB = 1024 * 1024;
/** In base64 this still fits in one message. */
const LARGEST_SENT = 5.5 * MIB;
const LARGEST_PICTURE = 32 * MIB;
const LONGEST_SIDE = 1600;
const THUMBNAIL_SIDE = 700;

/** @param {File} file @returns {Promise<{text: string} | {image: string}>} */
export async function paramsOf(file) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const isPngOrJpeg = (first === 0x89 && second === 0x50) || (first === 0xff && second === 0xd8);
  const isPicture = isPngOrJpeg || file.type.startsWith("image/");
  const limit = isPicture ? LARGEST_PICTURE : LARGEST_SENT;
  if (file.size > limit) throw new RangeError(`${file.name} is larger than ${limit / MIB} MiB.`);
  if (!isPicture) return { text: new TextDecoder(encodingOf(first, second)).decode(await file.arrayBuffer()) };
  const address = isPngOrJpeg && file.size <= LARGEST_SENT ? await dataUrlOf(file) : await redrawn(file);
  return { image: address.slice(address.indexOf(",") + 1) };
}

/** @param {number} first @param {number} second A text's first two bytes, which may be a byte-order mark. */
function encodingOf(first, second) {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

/** @param {File} file @returns {Promise<string>} */
function dataUrlOf(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** A picture that is small enough to store. @param {File} file */
export const thumbnailOf = (file) => redrawn(file, THUMBNAIL_SIDE, 0.8);

/** Any picture that the browser reads, as a small JPEG. @param {File} file */
async function redrawn(file, longestSide = LONGEST_SIDE, quality = 0.95) {
  const picture = await createImageBitmap(file).catch((cause) => {
    throw new TypeError(`${file.name} is not a picture that this browser can read. Save it as PNG or JPEG.`, { cause });
  });
  const scale = Math.min(1, longestSide / Math.max(picture.width, picture.height));
  const [width, height] = [picture.width, picture.height].map((side) => Math.ceil(side * scale));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.drawImage(picture, 0, 0, width, height);
  return canvas.toDataURL("image/jpeg", quality);
}
