// A slider and a play button for a chart's frames. Nothing here talks to the server.
import { element } from "./dom.js";

const players = new Set();

export class Player {
  // `show` draws the current frame.
  constructor(show) {
    this.show = show;
    this.index = 0;
    this.button = element("button", { type: "button", onclick: () => (this.playing ? this.pause() : this.play()) });
    this.range = element("input", { type: "range", min: 0, oninput: () => this.scrub(this.range.valueAsNumber) });
    this.name = element("span", { class: "name" });
    this.note = element("p");
    this.bar = element("div", { class: "player", hidden: "" }, this.button, this.range, this.name, this.note);
    this.pause();
    players.add(this);
  }

  get frame() {
    return this.film?.frames[this.index];
  }

  get others() {
    const group = this.film?.group;
    return [...players].filter((each) => each !== this && group && each.film?.group === group);
  }

  // The place is kept for as long as the frames keep their names.
  load(film) {
    const names = film?.frames.map(({ name }) => name) ?? [];
    const signature = JSON.stringify([names, film?.start]);
    this.film = film;
    this.bar.hidden = !film?.leads;
    if (signature !== this.signature) {
      this.pause();
      this.signature = signature;
      this.index = this.others.find((each) => each.signature === signature)?.index ?? film?.start ?? 0;
    }
    if (!film) return;
    this.range.max = names.length - 1;
    this.range.setAttribute("aria-label", film.label);
    this.name.style.width = `${Math.max(...names.map((name) => name.length))}ch`;
    this.describe();
  }

  describe() {
    const { name, note } = this.frame;
    this.range.value = this.index;
    this.range.setAttribute("aria-valuetext", name);
    this.name.textContent = name;
    this.note.textContent = note;
  }

  scrub(index) {
    this.pause();
    this.seek(index);
  }

  seek(index) {
    for (const player of [this, ...this.others]) {
      if (index === player.index || index >= player.film.frames.length) continue;
      player.index = index;
      player.describe();
      player.show();
    }
  }

  // By the clock, so that a slow machine skips frames and still ends on time.
  play() {
    const last = this.film.frames.length - 1;
    const [from, began] = [this.index < last ? this.index : 0, performance.now()];
    const tick = () => {
      const share = (performance.now() - began) / (1000 * this.film.seconds);
      this.seek(Math.min(last, from + Math.floor(share * last)));
      if (this.index === last) this.pause();
      else this.playing = requestAnimationFrame(tick);
    };
    this.face("Pause");
    tick();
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
