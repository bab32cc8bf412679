// The report's data. Offsets count code points, which JavaScript's strings do not.

const data = JSON.parse(document.getElementById("data").textContent);

class PartialText {
  constructor({ name, about, url, length, pieces }) {
    Object.assign(this, { name, about, url, length, pieces });
    this.indexed = new Map();
  }

  /** As much of `start` to `end` as lies in the piece that holds `anchor`. */
  slice(start, end, anchor = start) {
    const piece = this.pieces.findLast(([offset]) => offset <= anchor) ?? this.pieces[0];
    const [offset, text] = piece;
    if (!this.indexed.has(piece)) {
      this.indexed.set(piece, /[\ud800-\udbff]/.test(text) ? Array.from(text) : text);
    }
    const part = this.indexed.get(piece).slice(Math.max(start - offset, 0), Math.max(end - offset, 0));
    return Array.isArray(part) ? part.join("") : part;
  }
}

const texts = data.texts.map((text) => new PartialText(text));
const submissions = data.documents;
const inClass = data.peer === "classmate";

submissions.forEach((submission, index) => {
  Object.assign(submission, { index, text: texts[index], name: texts[index].name });
  submission.matches.forEach((match, at) => {
    Object.assign(match, { document: index, index: at });
    match.counted ??= [];
    match.counted_word_spans ??= [];
  });
});

// Spans are [start, end] pairs, with the end left out.

function union(spans) {
  const whole = [];
  for (const [start, end] of [...spans].sort((a, b) => a[0] - b[0])) {
    const last = whole.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else whole.push([start, end]);
  }
  return whole;
}

const sizeOf = (spans) => union(spans).reduce((sum, [start, end]) => sum + end - start, 0);
const sizeBeyond = (spans, holes) => sizeOf([...spans, ...holes]) - sizeOf(holes);

/** Cuts `start` to `end` wherever a layer starts or ends. Gives each piece and the layers over it. */
function* segments(start, end, layers) {
  const waiting = layers.filter((layer) => layer.start < end && start < layer.end);
  const inner = waiting.flatMap((layer) => [layer.start, layer.end]).filter((at) => start < at && at < end);
  const cuts = [...new Set([start, end, ...inner])].sort((a, b) => a - b);
  waiting.sort((a, b) => b.start - a.start);
  let over = [];
  for (let at = 0; at + 1 < cuts.length; at++) {
    while (waiting.at(-1)?.start <= cuts[at]) over.push(waiting.pop());
    over = over.filter((layer) => layer.end > cuts[at]);
    yield [cuts[at], cuts[at + 1], [...over]];
  }
}
