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
    const inside = raw.map((at, k) => Math.min(Math.max(at, 0), this.axes[k]._length));
    return { at: inside, outside: raw.some((at, k) => at !== inside[k]) };
  }

  place(at) {
    return { x: this.axes[0].p2c(at[0]), y: this.axes[1].p2c(at[1]) };
  }

  nearest(at, reach) {
    let id = null;
    const [across, up] = this.axes;
    for (const { meta, x, y, customdata } of this.traces()) {
      for (let i = 0; meta === "points" && i < x.length; i++) {
        const distance = Math.hypot(across.c2p(x[i]) - at[0], up.c2p(y[i]) - at[1]);
        if (distance < reach) [reach, id] = [distance, customdata[i][0]];
      }
    }
    return id;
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
        this.channel.send({ kind: "move", id, drag: down.timeStamp, ...this.place(to) }, down.timeStamp, this.preview);
        handle.style.translate = to.map((pixel, k) => `${pixel + this.axes[k]._offset}px`).join(" ");
        if (!moved) this.plot.append(handle);
      }
      moved = true;
    };
    const listening = new AbortController();
    const release = (event) => {
      listening.abort();
      handle.remove();
      const tapped = event.type === "pointerup" && (!moved || this.claimed === "tap");
      if (tapped) this.channel.send({ kind: tool.id, id, ...this.place(at) });
    };
    const options = { signal: listening.signal, capture: true };
    addEventListener("pointermove", move, options);
    addEventListener("pointerup", release, options);
    addEventListener("pointercancel", release, options);
  }
}
