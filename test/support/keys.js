// Synthetic captures that hold a made-up key, each in another place.
import { eventStreamMessage, syntheticBody } from "./bodies.js";
import { curled, har, harEntry, joined, jsonl } from "./captures.js";
import { chatBody as chatBytes, says } from "./events.js";

const VENDOR = "sk-proj-MadeUp0123456789abcdefghijKLMNOP";
const RANDOM = "9f8e7d6c5b4a39281706f5e4d3c2b1a0";
/** Only its place in the request shows that this is a key. */
const PLAIN = "quiet-otter-holds-paws";
const SLASHED = "Zm9v/YmFy+0123456789abc";
const CHAT = "https://example.com/v1/chat/completions";

const chatBody = (...events) => Buffer.from(chatBytes(...events)).toString();
const failing = (message) => chatBody(says("Hi"), { error: { message } });
const quoting = (key) => failing(`Nobody knows ${key} here`);
const refusal = (key) => JSON.stringify({ error: { message: `Nobody knows ${key} here` } });
const pair = (name, value) => [{ name, value }];

function entryWith(request, key = PLAIN) {
  const entry = harEntry(CHAT, { body: quoting(key) });
  return { ...entry, request: { ...entry.request, headers: [], ...request } };
}
const ENTRY = entryWith({ headers: pair("x-api-key", PLAIN) });

/** Eight characters of the key that the text shows, if there are any. */
export function leakOf(key, text) {
  return Array.from({ length: key.length - 7 }, (_, at) => key.slice(at, at + 8)).find((part) => text.includes(part));
}

export const CAPTURES_WITH_KEYS = [
  ["a stream's error, by its prefix", VENDOR, quoting(VENDOR)],
  ["a stream's error, by its label", PLAIN, failing(`Incorrect API key provided: ${PLAIN}.`)],
  ["a stream's error, by its form", RANDOM, failing(`${RANDOM} is not a valid credential`)],
  ["an address in an error", RANDOM, failing(`POST https://example.com/run?code=${RANDOM} failed`)],
  ["an error's other members", PLAIN, chatBody({ error: { message: "No", headers: { "x-api-key": PLAIN } } })],
  ["an error body", VENDOR, refusal(VENDOR)],
  ["a log's error", VENDOR, jsonl([says("Hi"), { error: { message: VENDOR } }])],
  ["a damaged frame", VENDOR, joined(chatBody(says("Hi")), `data: {"a":"${VENDOR}\n\n`, chatBody(says("Hi")))],
  ["a refusal that is quoted only in part", RANDOM, curled("2 401", {}, `${"No. ".repeat(35)}Bad key ${RANDOM}`)],
  [
    "a binary stream's exception",
    VENDOR,
    eventStreamMessage(
      { ":message-type": "exception", ":exception-type": "validationException" },
      JSON.stringify({ message: VENDOR }),
    ),
  ],
  ["a command with no output", PLAIN, `curl -H "Authorization: Bearer ${PLAIN}" ${CHAT}\n`],
  ["a command's header", PLAIN, joined(`$ curl ${CHAT} \\\n  -H 'X-Pass: ${PLAIN}'\n`, quoting(PLAIN))],
  ["a command's query", PLAIN, joined(`$ curl '${CHAT}?alt=sse&key=${PLAIN}'\n`, quoting(PLAIN))],
  ["a command's login", PLAIN, joined(`$ curl -u me:${PLAIN} ${CHAT}\n`, quoting(PLAIN))],
  ["curl -v", PLAIN, `> POST /v1 HTTP/2\r\n> cookie: a=b; c=${PLAIN}\r\n>\r\n< HTTP/2 401\r\n<\r\n${refusal(PLAIN)}`],
  ["a response's cookie", PLAIN, curled("2 403", { "set-cookie": `sid=${PLAIN}; Path=/` }, refusal(PLAIN))],
  ["a logged request", PLAIN, joined(jsonl([{ url: CHAT, headers: { "api-key": PLAIN } }]), quoting(PLAIN))],
  ["a HAR file with no key in its request", VENDOR, har(entryWith({}, VENDOR))],
  ["a HAR file's header of any name", PLAIN, har(entryWith({ headers: pair("x-tenant", PLAIN) }))],
  ["a HAR file's headers as a record", PLAIN, har(entryWith({ headers: { "x-api-key": PLAIN } }))],
  [
    "a HAR file's Basic login",
    PLAIN,
    har(entryWith({ headers: pair("authorization", `Basic ${btoa(`me:${PLAIN}`)}`) })),
  ],
  ["a HAR file's cookie header", PLAIN, har(entryWith({ headers: pair("Cookie", `a=b; c=${PLAIN}`) }))],
  ["a HAR file's cookies", PLAIN, har(entryWith({ cookies: pair("c", PLAIN) }))],
  ["a HAR file's query", SLASHED, har(entryWith({ url: `${CHAT}?k=${encodeURIComponent(SLASHED)}` }, SLASHED))],
  ["a HAR file's user info", PLAIN, har(entryWith({ url: CHAT.replace("//", `//me:${PLAIN}@`) }))],
  ["a HAR file's request body", PLAIN, har(entryWith({ postData: { text: JSON.stringify({ api_key: PLAIN }) } }))],
  [
    "a HAR file's path",
    RANDOM,
    har(harEntry(`https://example.com/${RANDOM}/v1/messages`, { body: syntheticBody("anthropic") })),
  ],
  [
    "a scrap of a HAR file",
    "sk-12345",
    `Saved: ${JSON.stringify(pair("x-api-key", "sk-12345")).slice(0, -2)}\n${quoting("sk-12345")}`,
  ],
  ["one HAR entry", PLAIN, JSON.stringify(ENTRY, null, 2)],
  ["an array of HAR entries", PLAIN, JSON.stringify([ENTRY, ENTRY])],
  ["a HAR file's log alone", PLAIN, JSON.stringify({ entries: [ENTRY] })],
  ["a wrapped HAR file", PLAIN, JSON.stringify({ note: "x".repeat(30_000), har: JSON.parse(har(ENTRY)) })],
  ["a HAR file after a long text", PLAIN, `${"A note.\n".repeat(4000)}${har(ENTRY)}`],
  ["a HAR file that starts inside a line", PLAIN, `const har = ${JSON.stringify(JSON.parse(har(ENTRY)))};`],
  ["an indented HAR file that starts inside a line", PLAIN, `const har = ${har(ENTRY)};`],
];
