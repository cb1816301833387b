// Each wire's citations are stored as they came, in a text part's `additionalParams`. This reads them in one form.
import { count, list, object, string } from "../codec/fields.js";
import { compact, type Field, isObject, type JsonObject, type JsonValue } from "../util/json.js";

export interface Citation {
  url?: string;
  title?: string;
  /** The passage of the source that is cited. */
  quote?: string;
  /** The cited range of the part's text, in UTF-16 units. Absent where the wire gives none that lies within it. */
  start?: number;
  end?: number;
  /** The citation as the wire sent it. */
  raw: JsonValue;
}

type Unit = "bytes" | "code points";
type Range = Pick<Citation, "start" | "end">;

/** Turns a wire's offsets into ranges of one text. */
class Offsets {
  /** For each unit: the UTF-16 index at every offset that lies between two characters. */
  private readonly tables = new Map<Unit, Map<number, number>>();

  constructor(private readonly text: string) {}

  /** Where the wire repeats the `cited` words, they outrank offsets that count from the start of another part. */
  range(unit: Unit, from: Field, to: Field, cited = ""): Range {
    const { text } = this;
    const start = this.index(unit, count(from));
    const end = this.index(unit, count(to));
    const isInside = start !== undefined && end !== undefined && start < end;
    if (isInside && (cited === "" || text.slice(start, end) === cited)) return { start, end };
    if (cited === "") return {};
    const found = text.startsWith(cited, count(from)) ? count(from) : text.indexOf(cited);
    return found < 0 ? {} : { start: found, end: found + cited.length };
  }

  private index(unit: Unit, offset: number): number | undefined {
    let table = this.tables.get(unit);
    if (!table) {
      table = new Map([[0, 0]]);
      let units = 0;
      let offsets = 0;
      for (const character of this.text) {
        const point = character.codePointAt(0) as number;
        units += character.length;
        offsets += unit === "code points" || point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
        table.set(offsets, units);
      }
      this.tables.set(unit, table);
    }
    return table.get(offset);
  }
}

function firstOf(source: JsonObject, ...names: string[]): string | undefined {
  return names.map((name) => string(source[name])).find(Boolean);
}

/** One list of member names serves all wires, since no name has different meanings on two of them. */
function citation(source: JsonObject, raw: JsonValue, range: Range = {}): Citation {
  const quoted = list(source.sourceContent).map((part) => string(object(part).text));
  const named = string(source.source);
  const location = object(object(source.location).web);
  return compact({
    url:
      firstOf(source, "url", "uri", "document_uri") ??
      firstOf(location, "url") ??
      (named.includes("://") ? named : undefined),
    title: firstOf(source, "title", "document_title", "filename", "file_name", "name"),
    quote: firstOf(source, "cited_text", "snippet", "content", "text") ?? (quoted.join("") || undefined),
    ...range,
    raw,
  });
}

/** Chat nests the members under the annotation's type. Responses and Interactions have them flat. */
function fromAnnotations({ annotations, itemId, offsetUnit }: JsonObject, offsets: Offsets): Citation[] {
  return list(annotations).map((raw) => {
    const nested = object(raw)[string(object(raw).type)];
    const source = isObject(nested) ? nested : object(raw);
    // Only Interactions counts bytes, and it stores neither an item id nor a unit.
    const unit = source === raw && !itemId && !offsetUnit ? "bytes" : "code points";
    return citation(source, raw, offsets.range(unit, source.start_index, source.end_index));
  });
}

/** Cohere gives a range of the answer with several sources, each of which becomes a citation. */
function fromCohere(raw: JsonObject, offsets: Offsets): Citation[] {
  const citesText = (raw.type ?? "TEXT_CONTENT") === "TEXT_CONTENT";
  const range = citesText ? offsets.range("code points", raw.start, raw.end, string(raw.text)) : {};
  const sources = list(raw.sources).map((source) => object(object(source).document ?? object(source).tool_output));
  return (sources.length > 0 ? sources : [{}]).map((source) => citation(source, raw, range));
}

/** Anthropic's and Bedrock's citations cover their whole block. Perplexity's are URLs, described in `search_results`. */
function fromCitations({ citations, search_results }: JsonObject, offsets: Offsets): Citation[] {
  const results = new Map(list(search_results).map((result) => [object(result).url, result]));
  const cited = list(citations).flatMap((raw) => {
    if (typeof raw !== "string")
      return "sources" in object(raw) ? fromCohere(object(raw), offsets) : citation(object(raw), raw);
    const result = results.get(raw);
    results.delete(raw);
    return citation({ ...object(result), url: raw }, result ?? raw);
  });
  return [...cited, ...Array.from(results.values(), (result) => citation(object(result), result))];
}

function fromGemini({ groundingMetadata, citationMetadata }: JsonObject, offsets: Offsets): Citation[] {
  const chunks = list(object(groundingMetadata).groundingChunks);
  const sourceOf = (chunk: Field): JsonObject => object(Object.values(object(chunk)).find(isObject));
  const uncited = new Set(chunks);
  const supported = list(object(groundingMetadata).groundingSupports).flatMap((support) => {
    const { segment, groundingChunkIndices } = object(support);
    const { startIndex, endIndex, text } = object(segment);
    const range = offsets.range("bytes", startIndex, endIndex, string(text));
    return list(groundingChunkIndices).map((index) => {
      const chunk = chunks[count(index)] ?? null;
      uncited.delete(chunk);
      return citation(sourceOf(chunk), { ...object(support), groundingChunk: chunk }, range);
    });
  });
  const { citationSources, citations } = object(citationMetadata);
  const recited = list(citationSources ?? citations).map((raw) =>
    citation(object(raw), raw, offsets.range("bytes", object(raw).startIndex, object(raw).endIndex)),
  );
  return [...supported, ...Array.from(uncited, (chunk) => citation(sourceOf(chunk), chunk)), ...recited];
}

/** The sources that a text part cites, whichever wire it came on. */
export function citationsOf({ text, additionalParams }: { text: string; additionalParams?: JsonObject }): Citation[] {
  if (!additionalParams || typeof text !== "string") return [];
  const offsets = new Offsets(text);
  return [fromAnnotations, fromCitations, fromGemini].flatMap((read) => read(additionalParams, offsets));
}
