// Runs one suite in a process of its own, on any runtime, and prints a JSON line for each row.
import process from "node:process";

const [name, settings] = process.argv.slice(2);
const suite = await import(`./suites/${name}.js`);
for await (const row of suite.rows(JSON.parse(settings))) console.log(JSON.stringify({ title: suite.title, row }));
