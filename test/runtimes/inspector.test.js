import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { syntheticBody } from "../support/bodies.js";
import { curled, har, harEntry, joined, jsonl, KEY, sdkEvents } from "../support/captures.js";
import * as events from "../support/events.js";
import { CAPTURES_WITH_KEYS, leakOf } from "../support/keys.js";
import { openInspector } from "./inspector.js";

const { anthropicBody, block, callStart, chatBody, finish, messageEnd, messageStart, response, responsesBody, says } =
  events;
const longAnswer = (deltas) => syntheticBody("openai-chat", { text: Array(deltas).fill("A line.\n") });

test("the sample shows its message, events and replay, and what a cut in it would give", async () => {
  const { page, shows } = await openInspector();
  await page.click("#sample");
  await shows("summary", "complete · openai-chat · demo-1 · tool-calls · 21 tokens in, 34 out · wasm engine");
  await shows("events", "reasoning-delta");
  await page.selectOption("#target", "gemini");
  await shows("replay", "skip_thought_signature_validator");

  await page.fill("#position", `${readFileSync("examples/sample.sse").indexOf('"rich"')}`);
  await shows("summary", /^truncated/);
  await shows("errors", /^incomplete-tool-call.*truncated/);
  await shows("message", /call get_weather \(failed\)\{"city":"Zü$/);
  await page.check("#open");
  await shows("summary", /^streaming/);
  await shows("message", 'call get_weather (streaming){"city":"Zü"}');
});

test("markup stays text, a broken call is drawn as failed, and a bare error body is named", async () => {
  const { page, shows, paste } = await openInspector();
  const markup = "<img src=x><script>document.title=1</script>";
  await paste(chatBody(says(markup), callStart(0, markup, markup), { error: markup }));
  await shows("message", markup);
  await shows("errors", `provider${markup}`);
  expect(await page.locator("body img, body script").count()).toBe(0);

  await paste(chatBody(callStart(0, "a", "remove", '{"path":"/tmp'), finish("tool_calls"), "[DONE]"));
  await shows("message", /^call remove \(failed\)\{"path":"\/tmp$/);
  for (const member of ["message", "detail"]) {
    await paste(JSON.stringify({ [member]: `No such ${member}` }));
    await shows("errors", `providerNo such ${member}`);
  }
});

test("hosted calls, custom calls and citations are shown", async () => {
  const { shows, paste } = await openInspector();
  const citation = { type: "web_search_result_location", url: "https://example.com/", title: "Otters" };
  await paste(
    anthropicBody(
      messageStart(),
      block(0, { type: "server_tool_use", id: "s", name: "web_search", input: {} }),
      block(1, { type: "text" }, { type: "text_delta", text: "Yes." }, { type: "citations_delta", citation }),
      messageEnd(),
    ),
  );
  await shows("message", /^server_tool_use web_search.*Yes\.citationsOtters · https:\/\/example\.com\/$/s);
  const item = {
    type: "custom_tool_call",
    id: "ctc_1",
    call_id: "a",
    name: "run",
    input: "1 + 2",
    status: "completed",
  };
  await paste(responsesBody(response("output_item.done", { output_index: 0, item })));
  await shows("message", /^custom call run1 \+ 2$/);
});

test("every stream of a capture is listed, and each can be opened", async () => {
  const { page, shows, paste } = await openInspector();
  const whole = { choices: [{ index: 0, message: { role: "assistant", content: "Whole" }, finish_reason: "stop" }] };
  await paste(joined(jsonl(sdkEvents("cohere")), jsonl([whole]), curled("2 429", { "retry-after": "3" }, "Slow down")));
  await shows("streams", /^1 · complete · cohere.*2 · complete · openai-chat.*Whole3 · failed · HTTP 429/s);
  await page.click("#streams label:nth-child(3)");
  await shows("errors", "httpHTTP 429: Slow down (rate-limit, retry after 3 s)");

  await paste(har());
  await shows("problem", "The HAR file holds no LLM call");
});

test("a HAR file's keys are nowhere on the page", async () => {
  const { page, shows, paste, choose } = await openInspector();
  const capture = har(harEntry(`https://example.com/v1/messages?key=${KEY}`, { body: syntheticBody("anthropic") }));
  for (const load of [choose, paste]) {
    await page.click("#clear");
    await load(capture);
    await shows("summary", "POST example.com/v1/messages · complete · HTTP 200 · anthropic");
    expect((await page.textContent("body")) + (await page.inputValue("#body"))).not.toContain(KEY);
  }
});

test("a request is translated with its changes, or refused with the cause", async () => {
  const { page, shows, paste } = await openInspector();
  await page.click("#sampleRequest");
  await shows("summary", "request · openai-chat · demo-1");
  await page.selectOption("#target", "anthropic");
  await shows("replay", /^POST \/v1\/messages\n.*"tool_use"/s);
  await shows("changes", /dropped setting.*seed/);
  await page.selectOption("#target", "gemini");
  await page.fill("#model", "demo-2");
  await shows("replay", /^POST \S+demo-2:streamGenerateContent/);

  const messages = [{ role: "user", content: "Hi" }];
  for (const [wire, body] of [
    ["anthropic", { model: "m", max_tokens: 9, system: "Be brief.", messages }],
    ["gemini", { contents: [{ role: "user", parts: [{ text: "Hi" }] }] }],
    ["openai-responses", { model: "m", input: "Hi", previous_response_id: "resp_1" }],
  ]) {
    await paste(JSON.stringify(body));
    await shows("summary", `request · ${wire}`);
  }
  await shows("changes", /^refused.*previous_response_id/);
  await paste(JSON.stringify({ messages: [{ role: "user", content: [{ text: "Hi" }] }] }));
  await shows("problem", "A request of bedrock cannot be read");
});

test("a file can be chosen twice, and typing cannot truncate a large one", async () => {
  const { page, shows, choose } = await openInspector();
  await choose(longAnswer(5000));
  await shows("summary", /^complete/);
  expect(await page.inputValue("#file")).toBe("");
  await page.press("#body", "x");
  await shows("loaded", "only a preview");
  await shows("summary", /^complete/);
  await page.click("#clear");
  await page.press("#body", "x");
  await shows("errors", "not-a-stream");
});

test("errors stay in sight beside a long message, and its last event can be reached", async () => {
  const { page, shows, choose } = await openInspector();
  await choose(longAnswer(1200).subarray(0, -700));
  await shows("errors", "truncated");
  expect((await page.locator("#errors").boundingBox()).y).toBeLessThan(500);
  await page.click("#next");
  await page.click("#next");
  await shows("events", /^1001 text.*\d+ error[^\n]*$/s);
  expect(await page.isDisabled("#next")).toBe(true);
});

test("the engines get a ratio only on a long stream that completed", async () => {
  const { page, shows, choose } = await openInspector();
  for (const [capture, summary, outcome] of [
    [longAnswer(300), /^complete/, /^Wasm \d+ µs, TS \d+ µs for 301 items: Wasm is [\d.]+× as fast/],
    [chatBody({ error: "No key" }), /^failed/, /^Not measured: this stream did not complete/],
    [longAnswer(3), /^complete/, /for 4 items\. That is too short to compare[^×]*$/],
    [jsonl(sdkEvents("cohere")), /cohere/, /^Not measured: a log's events/],
  ]) {
    await choose(capture);
    await shows("summary", summary);
    await page.click("#race");
    await shows("speed", outcome);
  }
});

test("a binary stream can be dropped", async () => {
  const { shows, drop } = await openInspector();
  await drop({ "body.bin": syntheticBody("bedrock") });
  await shows("summary", "complete · bedrock");
  await shows("loaded", "not UTF-8 text");
});

test("every dropped file is read, or named with what is wrong", async () => {
  const { shows, drop } = await openInspector();
  await drop({
    "a.sse": syntheticBody("anthropic"),
    "b.har": har(),
    "c.bin": syntheticBody("bedrock"),
    "d.json": '{"model":"m","input":"Hi"}',
  });
  await shows("streams", /^1 · a\.sse · complete · anthropic.*2 · c\.bin · complete · bedrock/s);
  await shows("problem", /^b\.har: The HAR file holds no LLM call\nd\.json: This is a request/);
});

test("no view shows a key, wherever the capture has it", async () => {
  const { page, shows, choose } = await openInspector();
  const [plain, vendor] = ["quiet-otter-holds-paws", "sk-proj-MadeUp0123456789abcdefghij"];
  const request = JSON.stringify({ model: "m", api_key: plain, messages: [{ role: "user", content: vendor + plain }] });
  const more = [
    ["a request's member", plain, request],
    ["a request's text", vendor, request],
    ["a request that is not JSON", plain, request.slice(0, -1)],
    ["a cut HAR file", KEY, har(harEntry("https://example.com/v1/messages")).slice(0, -40)],
    ["a model's deltas", vendor, chatBody(says(vendor.slice(0, 18)), says(vendor.slice(18)), finish())],
    ["UTF-16 text", vendor, Buffer.from(`\ufeff${vendor}`, "utf16le")],
    ["an error after the first", plain, chatBody({ error: "No" }, { error: `Invalid API key: ${plain}` })],
  ];
  for (const [name, key, capture] of [...CAPTURES_WITH_KEYS, ...more]) {
    await page.dispatchEvent("#clear", "click");
    await shows("loaded", /^$/);
    await choose(capture);
    await shows("loaded", "bytes");
    const text = (await page.textContent("body")) + (await page.inputValue("#body"));
    expect(leakOf(key, text.replaceAll("\0", "")), name).toBeUndefined();
  }
});

test("a pasted key is masked in the box, which can still be edited", async () => {
  const { page, shows, paste } = await openInspector();
  await paste(`{"error":"Not ${KEY}"}`);
  await shows("errors", "providerNot [key]");
  expect([await page.inputValue("#body"), await page.isEditable("#body")]).toStrictEqual([
    '{"error":"Not [key]"}',
    true,
  ]);
});

test("a translation and a replay are whole, or say that they are not", async () => {
  const { page, shows, paste, choose } = await openInspector();
  const text = "word ".repeat(1000);
  const asking = (content) => JSON.stringify({ model: "m", messages: [{ role: "user", content }] });
  for (const [capture, title] of [
    [asking(text), "Translation"],
    [chatBody(says(text), finish()), "Replay"],
  ]) {
    await paste(capture);
    await shows("targetTitle", title);
    await shows("replay", `"${text}"`);
    expect(await page.isVisible("#shortened")).toBe(false);
  }
  await choose(asking(text.repeat(70)));
  await shows("replay", "[cut here: 350,000 characters in all]");
  await page.check("#showsWhole");
  expect((await page.textContent("#replay")).includes(text.repeat(70))).toBe(true);
});

test("a broken request and an error body are told from a request", async () => {
  const { shows, paste } = await openInspector();
  await paste('{"model":"m","messages":[{"role":"user","content":"Hi"},]}');
  await shows("problem", "This is a request, but it is not valid JSON");
  await paste('{"success":false,"errors":[{"message":"No route"}],"messages":[]}');
  await shows("errors", "providerNo route");
});

test("Back brings the result back, until it is cleared", async () => {
  const { page, shows, paste, choose } = await openInspector();
  const leaveAndReturn = async () => {
    await page.goto(new URL("style.css", page.url()).href);
    await page.goBack();
  };
  for (const [load, wire] of [
    [paste, "anthropic"],
    [choose, "bedrock"],
  ]) {
    await load(syntheticBody(wire));
    await shows("summary", `complete · ${wire}`);
    await page.selectOption("#target", "gemini");
    await leaveAndReturn();
    await shows("summary", `complete · ${wire}`);
    await shows("replay", "functionCall");
  }
  await page.click("#clear");
  await leaveAndReturn();
  expect([await page.isVisible("#overview"), await page.inputValue("#body")]).toStrictEqual([false, ""]);
});
