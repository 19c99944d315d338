/**
 * Remembers what `compute` gives for each text. It holds the texts of about the last `room` characters that were
 * asked for and as many before those, so what stays on the screen stays known, and memory stays flat.
 */
export function remembering(room) {
  let recent = new Map();
  let earlier = new Map();
  let used = 0;
  return (text, compute) => {
    const known = recent.get(text);
    if (known !== undefined) return known;
    const result = earlier.get(text) ?? compute(text);
    if (used > room) {
      earlier = recent;
      recent = new Map();
      used = 0;
    }
    recent.set(text, result);
    // An entry has a cost of its own, however short its text.
    used += text.length + 16;
    return result;
  };
}
