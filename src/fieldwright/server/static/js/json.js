// JSON that keeps every digit of a long integer, such as an account number, which a plain Number would round.

export function parse(text) {
  return JSON.parse(text, (_, value, { source }) =>
    typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? BigInt(source) : value,
  );
}

export function stringify(data, indent) {
  return JSON.stringify(data, (_, value) => (typeof value === "bigint" ? JSON.rawJSON(`${value}`) : value), indent);
}
