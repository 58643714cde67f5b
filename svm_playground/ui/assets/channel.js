// Carries events to the server in order, exactly once. Streamlit can drop a message that races a
// rerun, so events are numbered, one batch is in flight at a time, and it is resent until answered.
const RESEND_MS = 1000;
const REST_MS = 120; // previewed events wait until a drag has paused this long
const LATEST_MS = 2000; // or this long has passed, so that the figures beside the plot keep up

export class Channel {
  constructor(host) {
    this.host = host;
    this.client = Math.random().toString(36).slice(2);
    this.queue = [];
    this.numbered = this.sent = this.attempts = 0;
  }

  get idle() {
    return this.queue.length === 0;
  }

  // An unsent event with the same `merge` key is out of date, and is replaced.
  send(event, merge, preview) {
    const last = this.queue.at(-1);
    if (merge && last?.merge === merge && last.n > this.sent) this.queue.pop();
    this.queue.push({ ...event, merge, n: ++this.numbered });
    this.host.dataset.waiting = "";
    if (!preview?.workspace) return this.flush();
    this.preview = preview;
    preview.follow(this);
    if (!this.due) addEventListener("pointerdown", () => this.flush(), { capture: true, once: true }); // it may leave the page
    this.due ??= performance.now() + LATEST_MS;
    clearTimeout(this.resting);
    this.resting = setTimeout(() => this.flush(), Math.min(REST_MS, this.due - performance.now()));
  }

  flush() {
    clearTimeout(this.resting);
    this.due = undefined;
    if (this.queue[0]?.n > this.sent) this.transmit();
  }

  connect(setStateValue, [client, answered]) {
    this.setStateValue = setStateValue;
    if (client === this.client) this.queue = this.queue.filter((event) => event.n > answered);
    if (this.idle) {
      clearTimeout(this.timer);
      delete this.host.dataset.waiting;
      this.preview?.expire();
    } else if (!this.due) this.flush();
  }

  transmit() {
    if (!this.host.isConnected) return;
    this.sent = this.numbered;
    const batch = { client: this.client, events: [...this.queue], attempt: ++this.attempts };
    this.setStateValue("batch", batch);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.transmit(), RESEND_MS);
  }
}
