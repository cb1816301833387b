// A tool loop that fails over from Responses to Anthropic in mid-conversation.
import { fold } from "deltafold";
import { replay } from "deltafold/replay";
import { hostFor, postAnthropic, postResponses } from "./support/hosts.js";

const weatherIn = (city) => ({ id: `call_${city}`, name: "weather", fragments: ['{"city":', `"${city}"}`] });
const openai = await hostFor("OPENAI", [
  { reasoning: ["I need the weather."], signature: "c2lnbmVk", calls: [weatherIn("Oslo")] },
  { text: ["In Oslo ", "it is"], frames: 5 },
]);
const anthropic = await hostFor("ANTHROPIC", [{ calls: [weatherIn("Lima")] }, { text: ["Lima is warmer."] }]);

const schema = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
const runTool = ({ city }) => ({ city, celsius: city === "Oslo" ? 4 : 22 });
const providers = [
  {
    wire: "openai-responses",
    send: (input) =>
      postResponses(openai, { input, tools: [{ type: "function", name: "weather", parameters: schema }] }),
  },
  {
    wire: "anthropic",
    send: (messages) => postAnthropic(anthropic, { messages, tools: [{ name: "weather", input_schema: schema }] }),
  },
];

async function ask(turns) {
  const [{ wire, send }] = providers;
  const { messages, changes } = replay(turns, { wire });
  for (const change of changes) console.log(`  (${change.message})`);
  try {
    return await fold(await send(messages), { keepUnknown: true });
  } catch (error) {
    providers.shift();
    if (providers.length === 0) throw error;
    console.log(`${wire} failed: ${error.message}`);
    return ask(turns);
  }
}

const turns = [{ role: "user", text: "Is Oslo or Lima warmer?" }];
for (let step = 0; step < 8; step++) {
  const completion = await ask(turns);
  const results = [];
  for (const part of completion.choice) {
    if (part.type === "text") console.log(`${completion.wire} says: ${part.text}`);
    if (part.type !== "tool-call") continue;
    console.log(`${completion.wire} calls: ${part.function.name} ${part.function.argumentsJson}`);
    results.push({ toolCallId: part.id, content: runTool(part.function.arguments) });
  }
  turns.push({ role: "assistant", completion, results });
  if (results.length === 0) break;
}
