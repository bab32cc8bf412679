// One passage: both texts side by side.

const CONTEXT = 160;

function sidesOf(match) {
  const [shared, sourceShared] = match.shared ?? [];
  const pairs = match.sentence_pairs ?? [];
  return [
    { text: texts[match.document], start: match.start, end: match.end, shared, pages: match.pages, sentences: pairs.map((pair) => pair.slice(0, 2)) },
    { text: texts[match.source], start: match.source_start, end: match.source_end, shared: sourceShared, pages: match.source_pages, sentences: pairs.map((pair) => pair.slice(2)) },
  ];
}

/** Numbers the pairs of sentences. Pairs with a sentence in common, as after a split, share one. */
function pairNumbers(pairs) {
  const roots = pairs.map((_, at) => at);
  const rootOf = (at) => (roots[at] === at ? at : (roots[at] = rootOf(roots[at])));
  const seen = new Map();
  pairs.forEach(([start, , sourceStart], at) => {
    for (const key of [`own ${start}`, `other ${sourceStart}`]) {
      if (seen.has(key)) roots[rootOf(at)] = rootOf(seen.get(key));
      else seen.set(key, at);
    }
  });
  const numbers = new Map();
  return pairs.map((_, at) => {
    if (!numbers.has(rootOf(at))) numbers.set(rootOf(at), numbers.size + 1);
    return numbers.get(rootOf(at));
  });
}

function context({ text, start, end }) {
  // A word that the cut has split is left out, where there are spaces to tell by.
  const before = text.slice(start - CONTEXT, start, start).trimStart();
  const after = text.slice(end, end + CONTEXT, start).trimEnd();
  return [
    start > CONTEXT && before ? `…${before.replace(/^\S{0,20}\s+/, "")}` : before,
    end + CONTEXT < text.length && after ? `${after.replace(/\s+\S{0,20}$/, "")}…` : after,
  ].map((part) => h("span", { class: "context" }, part));
}

function sideText(side, numbers, unmarked) {
  if (side.start === side.end) {
    return h("p", { class: "faint" }, "Their wording differs too much to cut this passage from their work, so it is only in the report on the whole class.");
  }
  const edges = side.shared ?? [0, side.end - side.start];
  const runs = [];
  for (let at = 0; at < edges.length; at += 2) runs.push({ start: side.start + edges[at], end: side.start + edges[at + 1] });
  const sentences = side.sentences.map(([start, end], at) => ({ start, end, pair: numbers[at] }));

  const words = (start, end) =>
    [...segments(start, end, runs)].map(([from, to, over]) => {
      const text = side.text.slice(from, to);
      if (over.length) return h("mark", { class: "shared" }, text);
      return !unmarked && /[\p{L}\p{N}]/u.test(text) ? h("span", { class: "changed" }, text) : text;
    });
  const body = [...segments(side.start, side.end, sentences)].map(([start, end, [over]]) =>
    over ? h("span", { class: "sentence", "data-pair": over.pair }, words(start, end)) : words(start, end));
  const [before, after] = context(side);
  return h("p", { dir: "auto" }, before, h("span", { class: "passage" }, body), after);
}

const showsChanges = (match) => match.kind !== "translated" && match.source_start < match.source_end;

function comparison(match) {
  const numbers = pairNumbers(match.sentence_pairs ?? []);
  const titles = ["Submission", { sources: "Source", library: "Library", classmates: inClass ? "Classmate" : "Other submission", groups: "One copy among" }[partOf(match)]];
  if (match.source_role === "own") titles[1] = "Own earlier work";
  const side = (one, at) =>
    h("section", { class: "paper" },
      h("h3", null, at === 1 && badge(match.origin), h("span", { class: "faint" }, titles[at]), isolated(one.text.name),
        one.pages && h("span", { class: "faint pages" }, pagesOf(one.pages)), whereFrom(one.text)),
      sideText(one, numbers, !showsChanges(match)));
  const onmouseover = ({ target, currentTarget }) => {
    const pair = target.closest(".sentence")?.dataset.pair;
    for (const each of currentTarget.querySelectorAll(".sentence")) each.classList.toggle("lit", each.dataset.pair === pair);
  };
  return h("div", { class: "sides", onmouseover }, sidesOf(match).map(side));
}

function facts(match) {
  const words = sizeBeyond(match.counted_word_spans, templateWords(submissions[match.document]));
  const counting = words === wordsOf(match) ? "all counted" : `${words ? number(words) : "none"} counted`;
  const setAside = isDismissed(match) ? "dismissed by the reviewer" : isTemplateText(match) && "treated as a template";
  return h("p", { class: "facts" },
    tag(kindOf(match), "strong"), " ",
    tag(ATTRIBUTIONS[match.attribution].toLowerCase()), " ",
    tag(`${counted(wordsOf(match), "word")}, ${setAside || counting}`), " ",
    tag(`confidence ${match.confidence > 0.99 ? "over 0.99" : match.confidence.toFixed(2)}`));
}

function passageView(submission, match) {
  originsOf(submission);
  const step = (by, label, key) => {
    const shown = beyondTemplates(submission.matches);
    const other = by > 0 ? shown.find(({ index }) => index > match.index) : shown.findLast(({ index }) => index < match.index);
    const onclick = () => (location.hash = passageLink(other));
    return h("button", { id: key, disabled: !other, onclick, "aria-keyshortcuts": key }, label);
  };
  const { score } = scoreOf(submission);
  return [
    h("p", { class: "crumb" },
      h("a", { href: `${documentLink(submission.index)}/at/${match.index + 1}`, id: "Escape", "aria-keyshortcuts": "Escape" }, "← ", isolated(submission.name)),
      " · score ", h("strong", { id: "score" }, percent(score)), " ", beforeReview(submission, score)),
    h("div", { class: "heading-row" },
      h("h1", null, `Passage ${match.index + 1} of ${submission.matches.length}`),
      h("span", { class: "actions" },
        step(-1, "← Previous", "ArrowLeft"), step(1, "Next →", "ArrowRight"),
        dismissButton("dismiss", [match], " this passage"))),
    facts(match),
    withClassmates(match) && h("p", { class: "faint" }, "The texts alone do not show who wrote this first."),
    h("h2", { class: "unseen" }, "Both texts"),
    comparison(match),
    h("p", { class: "legend" },
      h("mark", { class: "shared" }, "on both sides"), " ",
      showsChanges(match) && [h("span", { class: "changed" }, "on one side only"), " "],
      match.sentence_pairs && [h("span", { class: "sentence", "data-pair": 1 }, "sentences that answer to each other"), " "],
      h("span", { class: "context" }, "context"),
      h("span", { class: "hint" }, " Keys: ← and → for other passages, Esc for the whole text.")),
    !match.group && dotPlot(submission, match),
  ];
}

/** Every passage, for paper, where nothing can be clicked. */
function allPassages(submission) {
  const printed = new Map();
  const one = (match) => {
    const [own, other] = sidesOf(match).map(({ text, start, end }) => text.slice(start, end));
    const key = `${match.start} ${own} ${other}`;
    const same = printed.get(key);
    if (!same) printed.set(key, match);
    const both = same ? h("p", null, `The same words as passage ${same.index + 1}, also in `, isolated(texts[match.source].name), ".") : comparison(match);
    return h("section", { class: "printed-passage" }, h("h2", null, `Passage ${match.index + 1}`), facts(match), both);
  };
  return beyondTemplates(submission.matches).map(one);
}
