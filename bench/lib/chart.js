const [WIDTH, LABELS, BARS, ROW] = [720, 190, 400, 22];
const READERS = {
  fold: "deltafold fold",
  "hand-rolled": "hand-rolled loop",
  "vendor SDK": "vendor's SDK",
  streamText: "AI SDK streamText",
};

/** The long streams of the `peers` suite as an SVG bar chart of frames a second. */
export function chart(rows, caption) {
  const groups = rows.filter((row) => row.deltas > 100);
  const fastest = Math.min(...groups.map((row) => row.fold));
  const shapes = [];
  let y = ROW;
  const label = (x, text, style = "") => shapes.push(`<text x="${x}" y="${y}" ${style}>${text}</text>`);
  label(12, caption);
  for (const row of groups) {
    y += ROW * 1.4;
    label(12, row.wire, 'font-weight="bold"');
    for (const [column, name] of Object.entries(READERS)) {
      y += ROW;
      const width = Math.max(1, Math.round((BARS * fastest) / row[column]));
      label(28, name);
      shapes.push(
        `<rect x="${LABELS}" y="${y - 13}" width="${width}" height="16" fill="${column === "fold" ? "#0b6bcb" : "#9aa4af"}"/>`,
      );
      label(LABELS + width + 8, Number((1e9 / row[column]).toPrecision(2)).toLocaleString("en"));
    }
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${Math.round(y + ROW)}" font-family="sans-serif" font-size="13" fill="#1f2328">
<title>${caption}</title>
<rect width="100%" height="100%" fill="#fff"/>
${shapes.join("\n")}
</svg>
`;
}
