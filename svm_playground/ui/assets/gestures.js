// Turns mouse and touch on a flat plot into events: {kind, x, y, id}. The server gives them meaning.
// A tap sends the current tool's id. A tool that `drags` also sends moves, numbered by their drag.
import { element } from "./dom.js";

const REACH = { mouse: 11, touch: 22, pen: 14 }; // pixels within which a point is hit
const TAP = { mouse: 3, touch: 8, pen: 5 }; // and within which a press is still a tap

export class Gestures {
  constructor(plot, channel, preview, traces) {
    this.preview = preview;
    this.traces = traces;
    this.plot = plot;
    this.channel = channel;
    plot.addEventListener("pointerdown", (event) => this.press(event), true);
    plot.addEventListener("pointermove", (event) => this.hover(event), true);
    // Keep plotly's zoom, and the page's scrolling, away from a gesture that is ours.
    const claim = (event) => {
      if (!this.claimed) return;
      event.stopPropagation();
      if (this.claimed === "drag" || event.type === "mousedown") event.preventDefault();
    };
    for (const type of ["mousedown", "touchstart"]) plot.addEventListener(type, claim, { capture: true, passive: false });
    plot.addEventListener("mousemove", (event) => event.buttons && claim(event), true);
  }

  get axes() {
    const { xaxis, yaxis } = this.plot._fullLayout ?? {};
    return this.tool && xaxis && yaxis && [xaxis, yaxis];
  }

  // Pixels from the corner of the plotting area, kept inside it.
  pixels({ clientX, clientY }) {
    const box = this.plot.getBoundingClientRect();
    const raw = [clientX - box.left, clientY - box.top].map((at, k) => at - this.axes[k]._offset);
    const inside = this.inside(raw);
    return { at: inside, outside: raw.some((at, k) => at !== inside[k]) };
  }

  inside(at) {
    return at.map((pixel, k) => Math.min(Math.max(pixel, 0), this.axes[k]._length));
  }

  translation(at) {
    return at.map((pixel, k) => `${pixel + this.axes[k]._offset}px`).join(" ");
  }

  place(at) {
    return { x: this.axes[0].p2c(at[0]), y: this.axes[1].p2c(at[1]) };
  }

  points() {
    const [across, up] = this.axes;
    return this.traces()
      .filter(({ meta }) => meta === "points")
      .flatMap(({ x, y, customdata }) => Array.from(x, (_, i) => ({ id: customdata[i][0], at: [across.c2p(x[i]), up.c2p(y[i])] })));
  }

  nearest([x, y], reach) {
    let found = null;
    for (const { id, at } of this.points()) {
      const distance = Math.hypot(at[0] - x, at[1] - y);
      if (distance < reach) [reach, found] = [distance, id];
    }
    return found;
  }

  tap(id, at) {
    this.channel.send({ kind: this.tool.id, id, ...this.place(at) });
  }

  // `since` is when the drag began, which identifies it.
  drag(id, since, to) {
    this.channel.send({ kind: "move", id, drag: since, ...this.place(to) }, since, this.preview);
  }

  hover(event) {
    if (!this.axes || event.buttons) return;
    const onPoint = this.nearest(this.pixels(event).at, REACH.mouse) !== null;
    this.plot.dataset.cursor = onPoint ? (this.tool.drags ? "grab" : "pointer") : "";
  }

  press(down) {
    this.claimed = null;
    if (!this.axes || down.button || !down.isPrimary || down.target.closest(".modebar")) return;
    const { at, outside } = this.pixels(down);
    if (outside) return;
    const { tool } = this;
    const id = this.nearest(at, REACH[down.pointerType]);
    this.claimed = tool.drags && id !== null ? "drag" : tool.zooms ? null : "tap";

    let moved = false;
    const handle = element("div", { class: "handle" });
    const move = (event) => {
      if (!moved && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) <= TAP[down.pointerType]) return;
      if (this.claimed === "drag") {
        const to = this.pixels(event).at;
        this.drag(id, down.timeStamp, to);
        handle.style.translate = this.translation(to);
        if (!moved) this.plot.append(handle);
      }
      moved = true;
    };
    const listening = new AbortController();
    const release = (event) => {
      listening.abort();
      handle.remove();
      const tapped = event.type === "pointerup" && (!moved || this.claimed === "tap");
      if (tapped) this.tap(id, at);
    };
    const options = { signal: listening.signal, capture: true };
    addEventListener("pointermove", move, options);
    addEventListener("pointerup", release, options);
    addEventListener("pointercancel", release, options);
  }
}
