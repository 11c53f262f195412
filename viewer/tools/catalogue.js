// Writes the types of every query from the built vkreel's own schemas, so that tsc checks the page against them.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

const vkreel = process.env.VKREEL ?? "../target/debug/vkreel";
const queries = JSON.parse(execFileSync(vkreel, ["inspect", "--schema"], { maxBuffer: 1 << 26 }));
const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const $defs = {};
const inline = ({ $defs: own, $schema, title, ...schema }) => (Object.assign($defs, own), schema);
const entries = queries.map((it) => [it.name, object({ arguments: inline(it.arguments), result: inline(it.result) })]);
const schema = { ...object(Object.fromEntries(entries)), $defs };
// A reference with a description beside it would become a type of its own, and `Array` is taken.
const bare = ({ $ref, properties, required }) =>
  properties ? { allOf: [{ $ref }, { properties, required }] } : { $ref };
const text = JSON.stringify(schema, (_, value) => (value?.$ref ? bare(value) : value))
  .replaceAll('#/$defs/Array"', '#/$defs/NumberArray"')
  .replace('"Array":{', '"NumberArray":{');
mkdirSync("generated", { recursive: true });
const options = { additionalProperties: false, format: false };
writeFileSync("generated/catalogue.d.ts", await compile(JSON.parse(text), "Queries", options));
