// One agent loop for any provider: an image, a tool, and a failover in mid-conversation.
// Name the hosts to try in order, as in `node examples/tool-loop.js openai/gpt-5.2 ollama/qwen3-vl`, or none for a script.
import { fold } from "deltafold";
import { targetOf } from "deltafold/hosts";
import { writeRequest } from "deltafold/request";
import { scriptedTarget } from "./support/hosts.js";

const weatherIn = (city) => ({ id: `call_${city}`, name: "weather", fragments: ['{"city":', `"${city}"}`] });
const scripted = async () => [
  await scriptedTarget("openai", [
    { reasoning: ["I need the weather."], signature: "c2lnbmVk", calls: [weatherIn("Oslo")] },
    { status: 503, message: "The engine is currently overloaded." },
  ]),
  await scriptedTarget("anthropic", [{ calls: [weatherIn("Lima")] }, { text: ["Lima is warmer."] }]),
];
const names = process.argv.slice(2);
const targets = names.length > 0 ? names.map((name) => targetOf(name)) : await scripted();

const parameters = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
const tools = [{ type: "function", name: "weather", description: "Today's temperature in a city.", parameters }];
const runTool = ({ city }) => ({ city, celsius: city === "Oslo" ? 4 : 22 });

/** A blue square, as PNG. */
const sky =
  "iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAIAAACQkWg2AAAAFklEQVR42mMIWPCBJMQwqmFUw/DVAACOEuAQuUEuvwAAAABJRU5ErkJggg==";
const question = "Is Oslo or Lima warmer? And which is likelier to have this sky?";
const turns = [
  { role: "system", content: "Answer in a sentence or two." },
  {
    role: "user",
    content: [
      { type: "text", text: question },
      { type: "media", data: sky },
    ],
  },
];

async function ask() {
  const [target] = targets;
  const { url, headers, body, changes } = writeRequest({ turns, tools, stream: true, maxOutputTokens: 2048 }, target);
  for (const change of changes) console.log(`  (${change.message})`);
  try {
    const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
    return await fold(response, { provider: target.provider });
  } catch (error) {
    // A bad request would fail again, so only a retryable error or an answer that was cut moves on.
    const { retryable, kind, code } = error.cause ?? {};
    if (!(retryable || code === "truncated") || targets.length === 1) throw error;
    console.log(`${targets.shift().provider} failed: ${kind ?? code}`);
    return ask();
  }
}

for (let step = 0; step < 8; step++) {
  const completion = await ask();
  const results = [];
  for (const part of completion.choice) {
    if (part.type === "text") console.log(`${completion.provider} says: ${part.text}`);
    if (part.type !== "tool-call") continue;
    console.log(`${completion.provider} calls: ${part.function.name} ${part.function.argumentsJson}`);
    results.push({ toolCallId: part.id, content: runTool(part.function.arguments) });
  }
  turns.push({ role: "assistant", completion, results });
  if (results.length === 0) break;
}
