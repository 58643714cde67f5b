// Sliders that report while they are dragged. The server lists their stops and checks typed values.
import { element, fill } from "./dom.js";

export class Sliders {
  constructor(host, channel) {
    this.channel = channel;
    this.row = element("div", { class: "sliders" });
    this.error = element("p", { class: "slider-error", role: "alert" });
    host.append(this.row, this.error);
  }

  update({ sliders, error, plot }) {
    [this.sliders, this.plot] = [sliders, plot];
    const names = sliders.map(({ name, label }) => [name, label]);
    fill(this.row, names, () => sliders.map((slider, k) => this.build(slider, k)));
    this.error.textContent = error;
    if (!this.channel.idle) return; // the pointer is ahead of this answer
    sliders.forEach(({ stops, index, text, note }, k) => {
      const [box, range] = this.row.children[k].querySelectorAll("input");
      range.max = stops.length - 1;
      if (!range.matches(":active")) range.value = index;
      range.setAttribute("aria-valuetext", text);
      if (!box.typing) box.value = text;
      this.row.children[k].querySelector(".note").textContent = note;
    });
  }

  // That of the plot which these sliders steer, if it is on this page.
  get preview() {
    return this.plot && document.querySelector(`.st-key-${CSS.escape(this.plot)} .chart`)?.parentElement.view.preview;
  }

  build({ name, label, help }, k) {
    const set = (text, preview) => this.channel.send({ kind: "set", name, text }, name, preview);
    const box = element("input", {
      type: "text",
      "aria-label": `${label}, typed`,
      autocomplete: "off",
      spellcheck: "false",
      onfocus: () => box.select(),
      oninput: () => (box.typing = true),
      onblur: () => (box.typing = false),
      onchange: () => {
        box.typing = false;
        set(box.value);
      },
    });
    const range = element("input", {
      type: "range",
      min: 0,
      "aria-label": label,
      oninput: () => set((box.value = this.sliders[k].stops[range.value]), this.preview),
    });
    const hint = element("span", { class: "hint", tabindex: 0, role: "img", "aria-label": help }, "?");
    const head = [element("span", {}, label), hint, element("span", { class: "note" }), box];
    return element("div", { class: "slider" }, element("div", {}, ...head), range);
  }
}
