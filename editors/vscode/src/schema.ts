/** Checks settings against the manifest. VS Code only underlines a bad value, and hands it over all the same. */
import manifest from "../package.json";

interface Schema {
  type: string;
  items?: Schema;
  minimum?: number;
  maximum?: number;
}

const SCHEMAS: Record<string, Schema> = manifest.contributes.configuration.properties;

/** Names each setting whose value is not allowed. Empty if there is none. */
export function faultsIn(valueOf: (setting: string) => unknown): string {
  return Object.entries(SCHEMAS)
    .map(([setting, schema]) => ({ setting, schema, value: valueOf(setting) }))
    .filter(({ schema, value }) => value !== undefined && value !== null && !fits(value, schema))
    .map(
      ({ setting, schema, value }) =>
        `the setting ${setting} must be ${describe(schema)}, not ${JSON.stringify(value)}`,
    )
    .join("; ");
}

function fits(value: unknown, { type, items, minimum = -Infinity, maximum = Infinity }: Schema): boolean {
  if (items) return Array.isArray(value) && value.every((item) => fits(item, items));
  if (type !== "integer") return typeof value === type;
  return typeof value === "number" && Number.isSafeInteger(value) && minimum <= value && value <= maximum;
}

function describe({ type, items, minimum = 0, maximum }: Schema): string {
  if (items) return `a list of ${items.type}s`;
  if (type === "integer") return `a whole number from ${minimum} ${maximum ? `to ${maximum}` : "up"}`;
  return type === "boolean" ? "true or false" : `a ${type}`;
}
