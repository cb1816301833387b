// Loaded with `--import` into a forked command, so that its parent can read its CPU time and memory.
process.on("message", (wanted) => {
  if (wanted === "cpu") return process.send(process.cpuUsage());
  // A buffer that one collection frees is counted until the next.
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external, rss } = process.memoryUsage();
  return process.send({ live: heapUsed + external, rss, peakRss: process.resourceUsage().maxRSS * 1024 });
});
process.on("disconnect", () => process.exit());
process.channel.unref();
