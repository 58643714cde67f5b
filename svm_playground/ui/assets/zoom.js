// The ranges that the user has zoomed a flat chart to. They outlast redraws for as long as the
// figure's own axes stay the same, and charts of one group that have the same axes share them.
export class Zoom {
  constructor(chart) {
    this.chart = chart;
    this.ranges = null;
  }

  // Call after the first draw, which is what gives a plot its events.
  listen() {
    const { plot } = this.chart;
    plot.on("plotly_doubleclick", () => this.reset());
    plot.on("plotly_relayout", (changes) => {
      if (!Object.keys(changes).some((key) => /^[xy]axis\d*\.range/.test(key))) return;
      const axes = Object.entries(plot._fullLayout).filter(([name]) => /^[xy]axis\d*$/.test(name));
      this.share(Object.fromEntries(axes.map(([name, { range }]) => [name, [...range]])));
      this.chart.gestures.threshold.show(this.chart.message.threshold);
    });
  }

  reset() {
    if (!this.ranges) return;
    this.share(null);
    this.chart.schedule();
  }

  share(ranges) {
    this.ranges = ranges;
    for (const other of this.chart.others) {
      if (other.message.revision !== this.chart.message.revision) continue;
      other.zoom.ranges = ranges;
      other.schedule();
    }
  }

  applyTo(layout) {
    for (const [name, range] of Object.entries(this.ranges ?? {})) layout[name] = { ...layout[name], range: [...range], autorange: false };
  }
}
