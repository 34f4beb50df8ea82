// Colours any number of learners in a time that depends only on the canvas: each pixel remembers whose it is.

import { GRID } from "./dom.js";

const packedColour = (hex) => parseInt(hex.slice(5, 7) + hex.slice(3, 5) + hex.slice(1, 3), 16);
const FADED = packedColour(GRID);

export class Dots {
  constructor(canvas) {
    this.canvas = canvas;
  }

  /** Learners at `xs` and `ys`, in CSS pixels, as discs or as tiles. */
  lay(xs, ys, radius, tiled) {
    const ratio = devicePixelRatio;
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight].map((side) => Math.max(1, Math.round(side * ratio)));
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    const [owners, covers] = [new Int32Array(width * height), new Uint8Array(width * height)];
    const reach = Math.max(radius * ratio, tiled ? 0.51 : 0.9) - (tiled && radius > 4 ? 0.5 : 0);
    for (let learner = 0; learner < xs.length; learner++) {
      const [x, y] = [xs[learner] * ratio - 0.5, ys[learner] * ratio - 0.5];
      const edge = tiled ? reach + 1e-3 : reach + 0.5;
      const [left, right] = [Math.max(0, Math.ceil(x - edge)), Math.min(width - 1, x + edge)];
      for (let row = Math.max(0, Math.ceil(y - edge)); row <= Math.min(height - 1, y + edge); row++) {
        for (let column = left; column <= right; column++) {
          const cover = tiled ? 255 : 255 * Math.min(1, edge - Math.sqrt((column - x) ** 2 + (row - y) ** 2));
          const pixel = row * width + column;
          if (cover > covers[pixel]) [owners[pixel], covers[pixel]] = [learner, cover];
        }
      }
    }
    Object.assign(this, { owners, covers, image: new ImageData(width, height) });
  }

  /** Those for whom `stressed` is false, if it is given, fade. */
  colour(codes, palette, stressed) {
    const table = Int32Array.from(palette, packedColour);
    const colours = new Int32Array(codes.length);
    for (let n = 0; n < codes.length; n++) colours[n] = !stressed || stressed(n) ? table[codes[n]] : FADED;
    const { owners, covers } = this;
    const pixels = new Int32Array(this.image.data.buffer);
    for (let n = 0; n < pixels.length; n++) if (covers[n]) pixels[n] = (covers[n] << 24) | colours[owners[n]];
    this.canvas.getContext("2d").putImageData(this.image, 0, 0);
  }
}
