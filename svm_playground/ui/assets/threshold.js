// The grip by which the threshold's line is moved along f(x), by pointer or by the arrow keys.
import { element } from "./dom.js";

const REACH = 6; // pixels from the line
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export class Threshold {
  constructor(gestures) {
    this.gestures = gestures;
    const attributes = { role: "slider", tabindex: 0, "aria-label": "Threshold", title: "Drag to move the threshold" };
    this.grip = element("span", { ...attributes, onkeydown: (event) => this.step(event) }, "‹ threshold ›");
    this.line = element("div", { class: "threshold" }, this.grip);
  }

  // `value` is null where there is no threshold to move.
  show(value) {
    const { axes, plot, channel } = this.gestures;
    if (value === null || !axes) return this.line.remove();
    if (channel.idle && !this.held) this.value = value; // or the pointer is ahead of this answer
    const [across, up] = axes;
    this.line.style.translate = this.gestures.translation(this.gestures.inside([across.c2p(this.value ?? value), 0]));
    this.line.style.height = `${up._length}px`;
    this.line.toggleAttribute("data-moving", this.value !== value);
    this.grip.setAttribute("aria-valuenow", this.value ?? value);
    this.drawn = value;
    if (!this.line.isConnected) plot.append(this.line);
  }

  isUnder({ target }, [x]) {
    return this.line.isConnected && (target === this.grip || Math.abs(x - this.gestures.axes[0].c2p(this.value)) < REACH);
  }

  // To the nearest round number that a pixel can tell apart.
  moveTo(x, since) {
    const [across] = this.gestures.axes;
    const digits = Math.max(0, Math.ceil(-Math.log10(2 * Math.abs(across.p2c(1) - across.p2c(0)))));
    this.value = Math.abs(x - across.c2p(0)) < REACH / 2 ? 0 : Number(across.p2c(x).toFixed(digits));
    this.gestures.channel.send({ kind: "threshold", x: this.value, drag: since }, "threshold");
    this.show(this.drawn);
  }

  step(event) {
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    event.stopPropagation();
    const x = this.gestures.axes[0].c2p(this.value) + STEPS[event.key] * REACH;
    this.moveTo(this.gestures.inside([x, 0])[0], event.timeStamp);
  }
}
