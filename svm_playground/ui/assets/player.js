// A slider and a play button for a chart's frames. Moving needs no round trip.
import { element } from "./dom.js";

const players = new Set();

export class Player {
  // `show` draws the current frame.
  constructor(show, channel) {
    this.show = show;
    this.channel = channel;
    this.index = 0;
    this.button = element("button", { type: "button", onclick: () => (this.playing ? this.rest() : this.play()) });
    const oninput = () => this.scrub(this.range.valueAsNumber);
    this.range = element("input", { type: "range", min: 0, oninput, onchange: () => this.rest() });
    this.name = element("span", { class: "name" });
    this.note = element("p");
    this.bar = element("div", { class: "player", hidden: "" }, this.button, this.range, this.name, this.note);
    this.pause();
    players.add(this);
  }

  get frame() {
    return this.animation?.frames[this.index];
  }

  get others() {
    const group = this.animation?.group;
    return [...players].filter((each) => each !== this && group && each.animation?.group === group);
  }

  // The place is kept for as long as the frames keep their names, unless the server picks another start.
  load(animation) {
    const names = animation?.frames.map(({ name }) => name) ?? [];
    const signature = JSON.stringify(names);
    const sent = this.channel.idle && animation?.start !== this.animation?.start && animation?.start !== this.reported;
    this.animation = animation;
    this.bar.hidden = !animation?.leads;
    if (signature !== this.signature || sent) {
      this.pause();
      this.signature = signature;
      this.reported = undefined;
      const leader = this.others.find((each) => each.animation.leads && each.signature === signature);
      this.index = leader?.index ?? animation?.start ?? 0;
    }
    if (!animation) return;
    this.range.max = names.length - 1;
    this.range.setAttribute("aria-label", animation.label);
    this.name.style.width = `${Math.max(...names.map((name) => name.length))}ch`;
    this.describe();
  }

  describe() {
    const { name } = this.frame;
    this.range.value = this.index;
    this.range.setAttribute("aria-valuetext", name);
    this.name.textContent = name;
    this.note.textContent = this.animation.notes[this.index] ?? "";
  }

  scrub(index) {
    this.pause();
    this.seek(index);
  }

  seek(index) {
    for (const player of [this, ...this.others]) {
      if (index === player.index || index >= player.animation.frames.length) continue;
      player.index = index;
      player.describe();
      player.show();
    }
  }

  // By the clock, so that a slow machine skips frames and still ends on time.
  play() {
    const last = this.animation.frames.length - 1;
    const [from, began] = [this.index < last ? this.index : 0, performance.now()];
    const tick = () => {
      const share = (performance.now() - began) / (1000 * this.animation.seconds);
      this.seek(Math.min(last, from + Math.floor(share * last)));
      if (this.index === last) this.rest();
      else this.playing = requestAnimationFrame(tick);
    };
    this.face("Pause");
    tick();
  }

  rest() {
    this.pause();
    if (this.animation.reports) this.channel.send({ kind: "frame", index: (this.reported = this.index) }, "frame");
  }

  pause() {
    cancelAnimationFrame(this.playing);
    this.playing = 0;
    this.face("Play");
  }

  face(action) {
    this.button.setAttribute("aria-label", action);
    this.button.title = action;
  }

  remove() {
    this.pause();
    players.delete(this);
  }
}
