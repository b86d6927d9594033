// A document's text, cut into sheets of words: one for each page picture, or for each stretch of plain text.
// Offsets count code points, as the server's do.

const SHEET_LENGTH = 20_000;
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+/gu;

export class Layout {
  #characters;

  constructor({ text, pages, page_numbers: pageNumbers }) {
    this.pageNumbers = pageNumbers ?? pages.map(({ page }) => page);
    this.#characters = /[\u{10000}-\u{10ffff}]/u.test(text) ? Array.from(text) : text;
    this.pages = pages.map(({ page, words }) => ({ page, start: words[0][0], end: words.at(-1)[1], boxes: words }));
    this.parts = [];
    for (let start = 0, end; start < this.#characters.length; start = end) {
      end = start + SHEET_LENGTH;
      const lineEnd = this.#characters.slice(start, end).lastIndexOf("\n") + 1;
      if (lineEnd && end < this.#characters.length) end = start + lineEnd;
      this.parts.push({ start, end });
    }
  }

  slice(start, end) {
    const part = this.#characters.slice(start, end);
    return typeof part === "string" ? part : part.join("");
  }

  /** A sheet's words. Those that only single spaces part share a `cell`. */
  words(sheet) {
    if (sheet.words) return sheet.words;
    const words = sheet.boxes?.map(([start, end, ...box]) => ({ start, end, box })) ?? this.#split(sheet);
    for (const [index, word] of words.entries()) {
      const before = words[index - 1];
      word.cell = before && /^ ?$/.test(this.slice(before.end, word.start)) ? before.cell : word.start;
    }
    return (sheet.words = words);
  }

  #split(sheet) {
    const text = this.slice(sheet.start, sheet.end);
    let [offset, read] = [sheet.start, 0];
    return Array.from(text.matchAll(WORD), (match) => {
      const start = offset + match.index - read;
      [offset, read] = [start + Array.from(match[0]).length, match.index + match[0].length];
      return { start, end: offset };
    });
  }
}

/** Words in reading order as runs of neighbours within a cell, given all the words of their sheets. */
export function runs(chosen, words) {
  const found = [];
  for (const [index, word] of words.entries()) {
    if (!chosen.has(word)) continue;
    const before = words[index - 1];
    if (chosen.has(before) && before.cell === word.cell) found.at(-1).push(word);
    else found.push([word]);
  }
  return found;
}
