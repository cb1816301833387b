// Reads which members a host has refused for not knowing them.

const NAME = String.raw`([\w.\[\]-]{1,200})`;
const QUOTED = `['"\`\\\\]*${NAME}['"\`\\\\]*`;
const LISTED = `['"\`\\\\]*([\\w.[\\]-]{1,200}(?:['"]?, ['"]?\\w{1,64}(?=['",]|$))*)`;
const REFUSALS = [
  `property ${QUOTED} is unsupported`,
  `(?:unsupported|unknown|unrecognized|unexpected|extraneous) (?:request )?(?:parameter|field|argument|keyword argument|key|property|name)s?(?: supplied)?(?:\\(s\\))?:? \\[?${LISTED}`,
  `${NAME}: extra inputs are not permitted`,
  `extra inputs are not permitted, field: ${QUOTED}`,
  `(?:argument|parameter) not supported(?: on this model)?: ${QUOTED}`,
  `does not support (?:the )?parameters?:? \\[?${LISTED}`,
  `^${QUOTED} (?:is|are) (?:not (?:currently )?(?:supported|enabled)|unsupported)`,
].map((source) => new RegExp(source, "gi"));
/** Pydantic lists each place as `"loc":["body","messages",0,"assistant","name"]`. */
const LOCATION = /extra_forbidden.{0,20}?loc\W+body\W+([^\])]{1,200})/g;
/** Validators put the variant that they tried into the path. */
const VARIANT = /^(body|user|assistant|system|tool|custom|text|thinking|ephemeral|\d*)$/;
/** Without these, the request would ask for something else. */
const MEANING =
  /^(model|messages|input|contents?|parts|role|type|text|system|instructions|prompt|stream|n|id|name|tool\w*|function\w*|inline_?data|system_?instruction|generation_?config|messages?\w*|parameters|arguments|input_schema|properties|required|response_format|output_config|format|schema|image\w*|audio|video\w*|file\w*|input_audio|document\w*|source|data|url|modalities|web_search_options|mcp_servers|attachments|cached_?content|call_id|output|args|response|namespace|refusal|previous_response_id|conversation|max_?\w*tokens)$/i;

/** On Gemini's wire, a hosted tool is a member of an element of `tools`. */
const HOSTED_TOOL = /^tools\.(google|url_?context|code_?execution|computer_?use|retrieval|enterprise)\w*$/i;
const PENALTIES = ["presence_penalty", "frequency_penalty"];

/** xAI names in camel case what it was sent in snake case, and Google does the reverse. */
function spellingsOf(path: string): string[] {
  if (/^(generation_config|tool_config|contents|tools\.function_declarations)\./.test(path))
    return [path, path.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase())];
  return path.includes(".") ? [path] : [path, path.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)];
}

function pathOf(spelled: string): string {
  // A name that opens a sentence may have been given a capital.
  const steps = spelled.replace(/^[A-Z]/, (letter) => letter.toLowerCase()).split(/[^\w-]+/);
  return steps
    .filter(
      (step, at) =>
        step && (at === steps.length - 1 || at === 0 ? step !== "body" && !/^\d+$/.test(step) : !VARIANT.test(step)),
    )
    .join(".");
}

/** The paths, without indexes. A member that carries tools, media or turns is never among them. */
export function refusedMembersIn(message: string, param: string): string[] {
  const named = [...REFUSALS, LOCATION].flatMap((pattern) =>
    [...message.matchAll(pattern)].flatMap(([, names = ""]) =>
      (pattern === LOCATION ? [names] : names.split(", ")).map(pathOf),
    ),
  );
  // Groq names the place first: `'messages.2' : for 'role:assistant' … property 'reasoning_content' is unsupported`.
  const place = pathOf(
    /^['"]([\w.]+)['"] ?:/.exec(message)?.[1] ?? /unknown name .* at '([\w.[\]]+)'/i.exec(message)?.[1] ?? "",
  );
  const paths = named.map((path) => (place && !path.includes(".") ? `${place}.${path}` : path));
  const isHint = /^(text\.)?verbosity$|^(service_tier|user|prompt_cache_\w+|safety_identifier)$/.test(param);
  const isUnknown = /unsupported|not supported|unknown/i.test(message) && !/unsupported value|invalid/i.test(message);
  // A hint may go whatever is wrong with it.
  if (param && (isUnknown || isHint)) paths.push(pathOf(param));
  if (paths.includes("penalty")) paths.push(...PENALTIES, ...PENALTIES.map((name) => `generation_config.${name}`));
  if (paths.includes("logprobs")) paths.push("top_logprobs");
  const isOptional = (path: string): boolean =>
    path === "messages.name" || !(MEANING.test(path.slice(path.lastIndexOf(".") + 1)) || HOSTED_TOOL.test(path));
  return paths.every(isOptional) ? [...new Set(paths.filter(Boolean).flatMap(spellingsOf))] : [];
}
