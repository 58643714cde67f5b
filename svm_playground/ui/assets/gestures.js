// Turns mouse and touch on a flat plot into events: {kind, x, y, id}. The server gives them meaning.
// A tap sends the current tool's id. A tool that `drags` also sends moves, numbered by their drag.
import { element } from "./dom.js";
import { Threshold } from "./threshold.js";

const REACH = { mouse: 11, touch: 22, pen: 14 }; // pixels within which a point is hit
const TAP = { mouse: 3, touch: 8, pen: 5 }; // and within which a press is still a tap
const DOUBLE_MS = 300; // between the two taps of a double click

export class Gestures {
  constructor(chart) {
    const { plot, channel, preview, zoom } = chart;
    Object.assign(this, { plot, channel, preview, zoom, traces: () => chart.figure.data });
    this.threshold = new Threshold(this);
    plot.addEventListener("pointerdown", (event) => this.press(event), true);
    plot.addEventListener("pointermove", (event) => this.hover(event), true);
    // Keep plotly's zoom, and the page's scrolling, away from a gesture that is ours.
    const claim = (event) => {
      if (!this.claimed) return;
      event.stopPropagation();
      if (this.claimed !== "tap" || event.type === "mousedown") event.preventDefault();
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
      .flatMap(({ x, y, customdata }) => Array.from(x, (_, i) => ({ id: customdata[i][0], at: [across.d2p(x[i]), up.d2p(y[i])] })));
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

  // With a tool that claims taps, plotly never sees a double click. In a zoomed plot, a tap
  // therefore waits to see whether a second follows and makes it a request to zoom out.
  tapOnce(id, at, { timeStamp, pointerType }) {
    const { last } = this;
    const event = { kind: this.tool.id, id, ...this.place(at) };
    this.last = { at, timeStamp };
    if (last && timeStamp - last.timeStamp < DOUBLE_MS && Math.hypot(at[0] - last.at[0], at[1] - last.at[1]) <= TAP[pointerType]) {
      clearTimeout(last.timer);
      this.zoom.reset();
    } else if (this.zoom.ranges) this.last.timer = setTimeout(() => this.channel.send(event), DOUBLE_MS);
    else this.channel.send(event);
  }

  // A finger cannot hover, so the point that it last tapped keeps its label.
  label() {
    if (this.touched === undefined) return;
    const points = this.traces().flatMap(({ meta, customdata }, curveNumber) => {
      const pointNumber = meta === "points" ? customdata.findIndex(([id]) => id === this.touched) : -1;
      return pointNumber < 0 ? [] : [{ curveNumber, pointNumber }];
    });
    Plotly.Fx.unhover(this.plot);
    if (points.length) Plotly.Fx.hover(this.plot, points);
  }

  // `since` is when the drag began, which identifies it.
  drag(id, since, to) {
    this.channel.send({ kind: "move", id, drag: since, ...this.place(to) }, since, this.preview);
  }

  // Work that would only slow a drag can wait for this.
  drop() {
    this.channel.send({ kind: "drop" });
  }

  hover(event) {
    if (!this.axes || event.buttons) return;
    const { at } = this.pixels(event);
    const onPoint = this.nearest(at, REACH.mouse) !== null;
    this.plot.dataset.cursor = this.threshold.isUnder(event, at) ? "sideways" : onPoint ? (this.tool.drags ? "grab" : "pointer") : "";
  }

  press(down) {
    this.claimed = null;
    if (!this.axes || down.button || !down.isPrimary || down.target.closest(".modebar")) return;
    const { at, outside } = this.pixels(down);
    if (outside) return;
    const { tool } = this;
    const id = this.nearest(at, REACH[down.pointerType]);
    if (this.threshold.isUnder(down, at)) this.claimed = "threshold";
    else this.claimed = tool.drags && id !== null ? "drag" : tool.zooms ? null : "tap";
    this.touched = undefined;

    let moved = false;
    const handle = element("div", { class: "handle" });
    const move = (event) => {
      if (!moved && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) <= TAP[down.pointerType]) return;
      if (this.claimed === "drag") {
        const to = this.pixels(event).at;
        this.drag(id, down.timeStamp, to);
        handle.style.translate = this.translation(to);
        if (!moved) this.plot.append(handle);
      } else if (this.claimed === "threshold") {
        this.threshold.held = true;
        this.threshold.moveTo(this.pixels(event).at[0], down.timeStamp);
      }
      // Plotly has not seen the pointer move, and would bring its last label back after a redraw.
      if (!moved && this.claimed) this.plot.querySelector(".nsewdrag").dispatchEvent(new MouseEvent("mouseout"));
      moved = true;
    };
    const listening = new AbortController();
    const release = (event) => {
      listening.abort();
      handle.remove();
      this.threshold.held = false;
      if (moved && this.claimed === "drag") this.drop();
      if (event.type !== "pointerup" || down.target === this.threshold.grip) return;
      if (this.claimed === "tap") return this.tapOnce(id, at, event);
      if (moved) return;
      if (down.pointerType !== "mouse") this.touched = id;
      this.tap(id, at);
    };
    const options = { signal: listening.signal, capture: true };
    addEventListener("pointermove", move, options);
    addEventListener("pointerup", release, options);
    addEventListener("pointercancel", release, options);
  }
}
