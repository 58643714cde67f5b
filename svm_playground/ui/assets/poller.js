// Invisible: keeps the address bar up to date, and asks for a rerun while work is under way.
const POLL_MS = 200;
const ADDRESS_MS = 150; // browsers limit how often the address may change

export class Poller {
  constructor(host, channel) {
    this.host = host;
    this.channel = channel;
  }

  update({ query, poll }) {
    this.remove();
    this.host.dataset.ready = "";
    this.host.toggleAttribute("data-working", poll);
    const write = () => history.replaceState(history.state, "", `${location.pathname}?${query}`);
    this.timers = [
      setTimeout(write, ADDRESS_MS),
      poll && setTimeout(() => this.channel.send({ kind: "poll" }, "poll"), POLL_MS),
    ];
  }

  remove() {
    this.timers?.forEach(clearTimeout);
  }
}
