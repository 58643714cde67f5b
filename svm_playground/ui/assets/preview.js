// During a drag, a chart asks the server directly for the figure that the unanswered events
// will lead to. A Streamlit rerun, which re-renders the whole page, then only has to follow now and then.
import { parse } from "./message.js";

const LINGER_MS = 300; // for the page's own figure to arrive

const previews = new Set();

export class Preview {
  // `show` draws `figure`, or the chart's own figure when this has none.
  constructor(show) {
    this.show = show;
    previews.add(this);
  }

  // This and those of the workspace's other plots, which the same events change.
  get all() {
    return [...previews].filter(({ workspace }) => workspace && workspace === this.workspace);
  }

  // One request is in flight at a time, and it always carries the latest events.
  async follow(channel) {
    for (const each of this.all) each.channel = channel;
    this.behind = true;
    if (this.asking) return;
    this.asking = true;
    while (this.behind && !this.channel.idle) {
      this.behind = false;
      const body = JSON.stringify({ workspace: this.workspace, plots: this.all.map(({ key }) => key), events: this.channel.queue });
      const text = await fetch("preview", { method: "POST", body }).then((answer) => answer.ok && answer.text(), () => "");
      if (!text || this.channel.idle) continue; // the rerun will bring the figure, or has already
      const figures = parse(text);
      for (const each of this.all.filter(({ key }) => figures[key])) {
        [each.figure, each.channel] = [figures[each.key], this.channel];
        each.show();
      }
    }
    this.asking = false;
  }

  // Once the page has caught up with the drag, its figure is the true one.
  dropIfSettled() {
    const drops = this.figure && this.channel.idle;
    if (drops) this.figure = null;
    return drops;
  }

  expire() {
    setTimeout(() => previews.forEach((each) => each.dropIfSettled() && each.show()), LINGER_MS);
  }

  remove() {
    previews.delete(this);
  }
}
