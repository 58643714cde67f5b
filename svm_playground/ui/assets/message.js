// What the server sends: JSON, in which arrays of numbers travel as bytes.
const TYPES = { f4: Float32Array, f8: Float64Array };

// {$array: [type, columns, base64]}
function unpack(key, value) {
  if (!value?.$array) return value;
  const [type, columns, text] = value.$array;
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const flat = new TYPES[type](bytes.buffer);
  if (!columns) return flat;
  return Array.from({ length: flat.length / columns }, (_, row) =>
    Array.from(flat.subarray(row * columns, (row + 1) * columns)),
  );
}

export const parse = (text) => JSON.parse(text, unpack);
