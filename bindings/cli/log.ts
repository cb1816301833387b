// Records as lines and tables for a terminal.
import type { ErrorKind } from "../model/stream-error.js";
import type { AttemptRecord, ExchangeRecord, RecordedError } from "../server/options.js";
import { escapeControls } from "./terminal.js";

const oneLine = (text: string): string => escapeControls(text).replace(/[\t\n]/g, " ");

export function targetName({ host, model }: AttemptRecord): string {
  return oneLine(model ? `${host}/${model}` : host);
}

/** A record lacks the host's own message, and an agent may blame its own model or key for these. */
const CAUSES: Partial<Record<ErrorKind, string>> = {
  "not-found": "no such model or path",
  auth: "the key was refused",
};

export function errorText({ kind, code, message }: RecordedError): string {
  const cause = CAUSES[kind] ?? kind;
  // The code `http` says only that the host gave none of its own.
  return oneLine(message ?? (code === "http" ? cause : `${cause}: ${code}`));
}

export function attemptText(attempt: AttemptRecord): string {
  const { error, cure } = attempt;
  return targetName(attempt) + (cure ? ` (cured: ${cure.join(", ")})` : error ? ` (${errorText(error)})` : "");
}

export function readableLine(record: ExchangeRecord): string {
  const { status, outcome, attempts, usage, error, changes } = record;
  const fields = [
    new Date(record.time).toTimeString().slice(0, 8),
    outcome === "complete" ? status : `${status} ${outcome}`,
    [oneLine(record.model ?? `${record.method} ${record.path}`), ...attempts.map(attemptText)].join(" → "),
    attempts.length === 0 && error && errorText(error),
    usage && `${usage.inputTokens} in, ${usage.outputTokens} out`,
    changes.length > 0 && `${changes.length} changed`,
    `${(record.totalMs / 1000).toFixed(1)} s`,
  ];
  return `${fields.filter(Boolean).join("  ")}\n`;
}

export function jsonLine(record: ExchangeRecord): string {
  return `${escapeControls(JSON.stringify(record))}\n`;
}

/** Numbers are set to the right, and with them their headings. */
export function table(rows: readonly (readonly (string | number)[])[]): string {
  const cells = rows.map((row) => row.map((cell) => cell.toLocaleString("en-US")));
  const pad = (cell: string, column: number): string => {
    const width = Math.max(...cells.map((row) => row[column]?.length ?? 0));
    return typeof rows.at(-1)?.[column] === "number" ? cell.padStart(width) : cell.padEnd(width);
  };
  return cells.map((row) => `${row.map(pad).join("  ").trimEnd()}\n`).join("");
}
