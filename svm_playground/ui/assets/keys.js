// A flat plot by keyboard: a cursor stands in for the pointer, and sends what its gestures would.
import { element } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEP = 12; // pixels, and 2 with Shift
const REACH = 14;

export class Keys {
  constructor(gestures) {
    const { plot } = (this.gestures = gestures);
    this.cursor = element("div", { class: "cursor" });
    this.hint = element("div", { class: "keys", role: "status" });
    // A click focuses the plot too, but then the arrows should go on scrolling the page.
    plot.addEventListener("focus", () => plot.matches(":focus-visible") && gestures.axes && this.show());
    for (const type of ["blur", "pointerdown"]) plot.addEventListener(type, () => this.hide(), true);
    plot.addEventListener("keydown", (event) => {
      if (!this.cursor.isConnected || event.ctrlKey || event.metaKey || event.altKey || !this.act(event)) return;
      event.preventDefault();
      this.show();
    });
  }

  // Returns whether the key was one of ours.
  act({ key, shiftKey, timeStamp }) {
    const { gestures, held } = this;
    const id = gestures.nearest(this.at, REACH);
    if (key in ARROWS) {
      this.at = gestures.inside(this.at.map((at, k) => at + ARROWS[key][k] * (shiftKey ? 2 : STEP)));
      if (held) gestures.drag(held.id, held.since, this.at);
    } else if (key === " " || key === "Enter") {
      const grabs = !held && key === " " && gestures.tool.drags && id !== null;
      this.held = grabs ? { id, since: timeStamp } : null;
      if (held) gestures.drop();
      else if (!grabs) gestures.tap(id, this.at);
    } else if (key.toLowerCase() === "n" && !held) {
      const points = gestures.points().sort((a, b) => a.at[0] - b.at[0]);
      const next = points.findIndex((point) => point.id === id) + (shiftKey ? -1 : 1);
      if (points.length) this.at = gestures.inside(points.at(next % points.length).at);
    } else return false;
    return true;
  }

  show() {
    const { plot, axes, tool } = this.gestures;
    this.at ??= axes.map((axis) => axis._length / 2);
    this.cursor.style.translate = this.gestures.translation(this.at);
    this.cursor.toggleAttribute("data-held", Boolean(this.held));
    const keys = ["Arrows: move", "Enter: click", this.gestures.points().length && "N: next point", tool.drags && "Space: pick up"];
    const hint = (this.held ? ["Arrows: move", "Space: put down"] : keys).filter(Boolean).join(" · ");
    if (this.hint.textContent !== hint) this.hint.textContent = hint;
    if (!this.cursor.isConnected) plot.append(this.cursor, this.hint);
  }

  hide() {
    this.held = null;
    this.cursor.remove();
    this.hint.remove();
  }
}
