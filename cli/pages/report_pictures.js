/* exported loadImage, LayerPair */
// Turns a report's layers back into values, and values into pictures. core/compare/preview.h describes the data.
"use strict";

async function loadImage(url) {
  const image = new Image();
  image.src = url;
  await image.decode();
  return image;
}

const encodeSrgb = v => v <= 0.0031308 ? 12.92 * v : 1.055 * v ** (1 / 2.4) - 0.055;
const decodeSrgb = v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4;
const srgbLevels = Uint8ClampedArray.from({length: 16385}, (_, i) => 255 * encodeSrgb(i / 16384));
const halfValues = Float32Array.from({length: 65536}, (_, bits) => {
  const exponent = bits >> 10 & 31, fraction = (bits & 1023) / 1024, sign = bits >> 15 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 1 + fraction : 2 * fraction) * 2 ** (exponent - 15);
});

async function unpackWords(side, referenceWords) {
  const text = atob(side.samples), deflated = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) deflated[i] = text.charCodeAt(i);
  const stream = new Blob([deflated]).stream().pipeThrough(new window.DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const Words = {uint8: Uint8Array, uint16: Uint16Array, half: Uint16Array}[side.type] || Uint32Array;
  const size = Words.BYTES_PER_ELEMENT, words = new Words(bytes.length / size);
  for (let i = 0; i < words.length; ++i) {
    let folded = 0;
    for (let byte = 0; byte < size; ++byte) folded |= bytes[byte * words.length + i] << 8 * byte;
    const predicted = side.follows_reference ? referenceWords[i] : i && words[i - 1];
    words[i] = predicted + (folded >>> 1 ^ -(folded & 1));
  }
  return words;
}

function valuesOf(words, type) {
  if (type === "uint32") return words;
  if (type === "float") return new Float32Array(words.buffer);
  const values = new Float32Array(words.length), levels = type === "uint8" ? 255 : 65535;
  for (let i = 0; i < words.length; ++i) values[i] = type === "half" ? halfValues[words[i]] : words[i] / levels;
  return values;
}

async function levelsOf(url) {
  const image = await loadImage(url), context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, image.width, image.height);
}

// Near enough to take another exposure, but not to be read out.
async function valuesOfPicture(side, kind) {
  const {data: levels, width, height} = await levelsOf(side.picture), area = width * height;
  const bright = side.bright && (await levelsOf(side.bright)).data, values = new Float32Array(3 * area);
  const tableOf = value => Float32Array.from({length: 256}, (_, level) => value(level / 255));
  const plain = tableOf(level =>
    side.black + (side.white - side.black) * (kind === "linear" ? decodeSrgb(level) : level));
  const high = tableOf(level => side.white * 2 ** (side.bright_stops * level));
  const nearlyWhite = 235;  // Below it, what `bright` has is only the ringing of JPEG.
  for (let c = 0; c < 3; ++c) {
    for (let i = 0, at = c; i < area; ++i, at += 4)
      values[c * area + i] = bright && bright[at] && levels[at] > nearlyWhite ? high[bright[at]] : plain[levels[at]];
  }
  return {values, width, height, kind: kind === "ids" ? "id_colors" : kind};
}

const holds = (box, x, y) => x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;

const bitsOfFloat = (() => {
  const float = new Float32Array(1), bits = new Uint32Array(float.buffer);
  return value => {
    float[0] = value;
    return bits[0];
  };
})();

// As id_color in core/compare/preview.cpp has it.
function colorIds(values, pixels) {
  for (let i = 0; i < values.length; ++i) {
    let bits = values[i] >>> 0 === values[i] ? values[i] : bitsOfFloat(values[i]);
    for (let round = 0; round < 2; ++round) bits = Math.imul(bits ^ bits >>> 16, 0x9e3779b9);
    for (let c = 0; c < 3; ++c) pixels[4 * i + c] = bits >>> 24 - 8 * c & 255;
  }
}

/** One layer of both images. Its `crop`, if it has one, is a small LayerPair with exact values. */
class LayerPair {
  static async load(layer, {box, crop}) {
    const pair = await LayerPair._of(layer, layer, box), cropped = crop && crop.layers[layer.name];
    pair.crop = cropped && await LayerPair._of(layer, cropped, crop.box);
    return pair;
  }

  static async _of(layer, sides, box) {
    const pair = Object.assign(new LayerPair(), {layer, box});
    for (const name of ["reference", "actual"].filter(name => sides[name])) {
      const side = sides[name], words = side.samples && await unpackWords(side, (pair.reference || {}).words);
      pair[name] = words ? {...box, words, values: valuesOf(words, side.type), type: side.type, kind: layer.kind}
          : side.picture && await valuesOfPicture(side, layer.kind);
    }
    return pair;
  }

  /** A canvas of the "actual" or "reference" side, clear outside its file; or null. `signed` puts 0 at middle grey. */
  draw(name, {stops, signed}) {
    if (!this[name]) return null;
    const {values, width, height, kind} = this[name], area = width * height;
    const image = new ImageData(width, height), pixels = image.data.fill(255);
    if (kind === "ids") colorIds(values, pixels);
    const isColors = kind === "id_colors", isSigned = signed && !isColors;
    const gain = isColors ? 1 : 2 ** stops / this.layer.white * (isSigned ? 0.5 : 1), lift = isSigned ? 0.5 : 0;
    const isLight = kind === "linear" && !isSigned;
    for (let c = 0; c < 3 && kind !== "ids"; ++c) {
      const plane = values.subarray(c * area % values.length);
      for (let i = 0; i < area; ++i) {
        const shown = plane[i] * gain + lift;
        pixels[4 * i + c] = isLight && shown > 0 && shown < 1 ? srgbLevels[shown * 16384 + 0.5 | 0] : 255 * shown;
      }
    }
    const canvas = Object.assign(document.createElement("canvas"), {width, height});
    const {box} = this, own = this.layer[name].window, across = width / box.width, down = height / box.height;
    canvas.getContext("2d").putImageData(image, 0, 0, Math.floor((own.x - box.x) * across),
                                         Math.floor((own.y - box.y) * down), Math.ceil(own.width * across),
                                         Math.ceil(own.height * down));
    return canvas;
  }

  /** A table of both sides' values at a pixel, with as many digits as tell them apart. */
  describe(x, y) {
    if (this.crop && holds(this.crop.box, x, y)) return this.crop.describe(x, y);
    const {box, layer} = this, hasValue = name => this[name] && this[name].words && holds(layer[name].window, x, y);
    const names = ["actual", "reference"].filter(hasValue);
    if (!names.length || !holds(box, x, y)) return "";
    const columns = layer.channels.map((channel, c) => {
      const at = (c * box.height + y - box.y) * box.width + x - box.x;
      const texts = digits => names.map(name => this._text(this[name], at, digits));
      const [a, b = a] = names.map(name => this[name].values[at]);
      let digits = 4;
      while (digits < 9 && a !== b && texts(digits)[0] === texts(digits)[1]) ++digits;
      const cells = [channel, ...texts(digits)], width = Math.max(7, ...cells.map(cell => cell.length));
      return cells.map(cell => cell.padStart(width));
    });
    const line = (name, row) => [name.padEnd(9), ...columns.map(cells => cells[row])].join(" ");
    return ["", ...names].map(line).join("\n");
  }

  _text(side, at, digits) {
    const value = side.values[at];
    if (side.type === "uint8") return `${side.words[at]}/255`;
    if (Number.isInteger(value) && Math.abs(value) < 2 ** 32) return String(value);
    if (side.kind === "ids") return bitsOfFloat(value).toString(16).padStart(8, "0");  // As a manifest has it.
    return String(Number(value.toPrecision(digits)));
  }
}
