// How `createListener` reaches hosts. Names that are not loopback are only ever told to a proxy on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import { connect, createServer as createTcpServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { createListener } from "../../bindings/node/index.js";
import { proxyFor } from "../../bindings/node/proxy.js";
import { listen } from "../support/loopback.js";
import { gatewayOn, says, upstream } from "./support.js";

/** Whatever name it is asked for, this proxy reaches the one port. */
async function proxyTo(port, status = 200) {
  const tunnels = [];
  const proxy = createServer().on("connect", ({ url, headers }, socket) => {
    tunnels.push([url, headers["proxy-authorization"]]);
    socket.write(`HTTP/1.1 ${status} -\r\n\r\n`);
    socket.pipe(connect(port, "127.0.0.1")).pipe(socket);
  });
  return { tunnels, url: (await listen(proxy)).replace("//", "//me:p%40ss@") };
}

async function throughProxy(status) {
  const { origin, target } = await upstream(says("Hi"));
  const { tunnels, url } = await proxyTo(new URL(origin).port, status);
  const options = { env: { HTTP_PROXY: url } };
  return { tunnels, ...(await gatewayOn("createListener", { ...target, origin: "http://host.invalid" }, options)) };
}

test("a host is reached through one tunnel", async () => {
  const { tunnels, post } = await throughProxy();
  expect([(await post()).status, (await post()).status]).toStrictEqual([200, 200]);
  expect(tunnels).toStrictEqual([["host.invalid:80", `Basic ${btoa("me:p@ss")}`]]);
});

test("a proxy's refusal is told", async () => {
  const { post } = await throughProxy(407);
  expect(await post()).toMatchObject({ status: 502, text: expect.stringContaining("Proxy response (407)") });
});

test.each([
  ["https://host.invalid", "", "secure"],
  ["http://host.invalid", "st.invalid, host.invalid:81", "plain"],
  ["http://a.host.invalid", "other.invalid, .host.invalid", undefined],
  ["http://host.invalid:81", "HOST.invalid:81", undefined],
  ["http://host.invalid", "*", undefined],
  ["http://localhost:11434", "", undefined],
  ["http://0.0.0.0:11434", "", undefined],
])("%s with NO_PROXY=%j has the proxy %s", (origin, NO_PROXY, name) => {
  expect(proxyFor(new URL(origin), { HTTPS_PROXY: "secure", http_proxy: "plain", NO_PROXY })?.hostname).toBe(name);
});

test("a proxy that cannot be used stops the start only if a target needs it", () => {
  const env = { HTTPS_PROXY: "socks5://proxy.invalid", HTTP_PROXY: "socks5://proxy.invalid", GROQ_API_KEY: "key" };
  expect(() => createListener({ routes: { "*": "ollama" }, env })).not.toThrow();
  expect(() => createListener({ routes: { "*": ["ollama", "groq"] }, env })).toThrow("HTTPS_PROXY must start with");
});

test.each(["directly", "through a proxy"])("a TLS handshake that stalls %s is given up after 10 s", async (way) => {
  const silent = createTcpServer();
  await once(silent.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void silent.close());
  const { port } = silent.address();
  const origin = way === "directly" ? `https://127.0.0.1:${port}` : "https://host.invalid";
  const env = { HTTPS_PROXY: (await proxyTo(port)).url };
  const { post } = await gatewayOn("createListener", { wire: "openai-chat", origin }, { env });
  expect(await post()).toMatchObject({ status: 502, text: expect.stringContaining("Connect Timeout") });
});

test.each([
  ["closed unanswered", (response) => response.socket.end(), [200, 3]],
  ["closed in the middle of the head", (response) => response.socket.end("HTTP/1.1 200 OK\r\n"), [502, 2]],
])("a request on a reused socket that is %s goes again only if no answer began", async (_, answer, expected) => {
  const host = await upstream(says("Hi"), answer, says("Hi"));
  const { post } = await gatewayOn("createListener", host);
  await post();
  await sleep(30);
  expect([(await post()).status, host.seen.length]).toStrictEqual(expected);
});

test("early hints are not taken for the answer", async () => {
  const hints = (response) => response.writeEarlyHints({ link: "</a>; rel=preload" }, () => says("Hi")(response));
  const { post } = await gatewayOn("createListener", await upstream(hints));
  expect(await post()).toMatchObject({ status: 200, text: expect.stringContaining("message_stop") });
});
