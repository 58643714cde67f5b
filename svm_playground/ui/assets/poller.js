// Invisible: keeps the address bar up to date, and asks for a rerun while work is under way.
import { noteAddress } from "./visit.js";

const POLL_MS = 200;
const ADDRESS_MS = 150; // browsers limit how often the address may change

// Ctrl-Z presses Undo, except where it would undo typing.
addEventListener("keydown", (event) => {
  const isTyping = event.target.closest?.("textarea, input:not([type=range], [type=checkbox])");
  if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || event.shiftKey || isTyping) return;
  event.preventDefault();
  document.querySelector(".st-key-undo button")?.click();
});

export class Poller {
  constructor(host, channel) {
    this.host = host;
    this.channel = channel;
  }

  update({ query, poll }) {
    this.remove();
    this.host.dataset.ready = "";
    this.host.toggleAttribute("data-working", poll);
    const write = () => {
      history.replaceState(history.state, "", `${location.pathname}?${query}`);
      noteAddress();
    };
    this.timers = [
      setTimeout(write, ADDRESS_MS),
      poll && setTimeout(() => this.channel.send({ kind: "poll" }, "poll"), POLL_MS),
    ];
  }

  remove() {
    this.timers?.forEach(clearTimeout);
  }
}
