// The class at a glance.

const listing = { column: "Score", descending: true, query: "" };

function summaryOf(submission) {
  const template = templateWords(submission);
  const wordsCounted = (match) => sizeBeyond(match.counted_word_spans, template);
  const most = (items, size) => items.reduce((best, item) => (size(item) > (best ? size(best) : 0) ? item : best), null);
  const uncited = standing(submission).filter(({ attribution }) => attribution === "none" || attribution === "quoted");
  const origins = shownOrigins(submission);
  const longest = most(uncited, wordsCounted);
  return {
    submission,
    name: submission.name,
    ...scoreOf(submission),
    longest,
    longestWords: longest ? wordsCounted(longest) : 0,
    origins,
    top: most(origins, (origin) => shareOfOrigin(submission, origin)),
    flags: [...new Set(flagsOf(submission).map(({ kind }) => flagName(kind)))],
  };
}

function partColumn(title, part) {
  return {
    title,
    mark: swatch,
    part,
    value: (row) => row.parts[part] ?? -1,
    cell: (row) => (row.parts[part] ? percent(row.parts[part]) : null),
  };
}

const COLUMNS = [
  {
    title: "Submission",
    textual: true,
    value: (row) => row.name,
    cell: ({ submission, name }) => {
      if (!submission) return isolated(name);
      const { author, index } = submission;
      return [
        h("a", { href: documentLink(index) }, isolated(author ?? name)),
        review.notes[index] ? [" ", tag("note")] : null,
        author && h("small", null, isolated(name.slice(`${author}: `.length))),
      ];
    },
  },
  {
    title: "Score",
    value: (row) => row.score ?? 2, // what was not checked comes first, so that it never looks clean
    cell: (row) => [
      h("span", { class: "score-cell" }, h("strong", null, percent(row.score)), row.score !== null && partsBar(row.parts)),
      row.submission && beforeReview(row.submission, row.score),
    ],
  },
  partColumn("Sources", "sources"),
  partColumn("Library", "library"),
  partColumn("With many", "groups"),
  partColumn(inClass ? "Classmates" : "Shared", "classmates"),
  {
    title: "Longest uncited",
    value: (row) => row.longestWords,
    cell: (row) => row.longest && h("a", { href: passageLink(row.longest) }, counted(row.longestWords, "word")),
  },
  {
    title: "Most shared with",
    textual: true,
    value: (row) => row.top?.text.name ?? "",
    cell: ({ top }) =>
      top && [isolated(submissions[top.matches[0].source]?.author ?? top.text.name), ["classmates", "library"].includes(partOf(top.matches[0])) && h("small", null, ` ${roleOf(top.matches[0])}`)],
  },
  { title: "Flags", value: (row) => row.flags.length, cell: (row) => row.flags.map((flag) => [tag(flag, "flag"), " "]) },
];

function ranking(rows) {
  const columns = COLUMNS.filter(({ part }) => ({ groups: rows.some((row) => row.parts.groups), library: data.library !== null, classmates: data.peers > 0 })[part] ?? true);
  const [body, found] = [h("tbody"), h("span", { class: "faint", role: "status" })];
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const collator = new Intl.Collator(undefined, { numeric: true });
  const classOf = ({ title, part }) => (part === "classmates" ? part : title).toLowerCase().replaceAll(" ", "-");

  function fill() {
    const { value, textual } = columns.find(({ title }) => title === listing.column) ?? columns[1];
    const order = (a, b) => (textual ? collator.compare(value(a), value(b)) : value(a) - value(b));
    const searched = (row) => [row.name, ...row.flags, ...(row.origins ?? []).map(({ text }) => text.name)];
    const shown = rows
      .filter((row) => plain(searched(row).join("\n")).includes(plain(listing.query.trim())))
      .sort((a, b) => (listing.descending ? order(b, a) : order(a, b)));
    const cell = (row, column) => h("td", { class: classOf(column), "data-label": column.title }, column.cell(row));
    refill(body, shown.map((row) => h("tr", null, columns.map((column) => cell(row, column)))));
    found.textContent = shown.length < rows.length ? `${number(shown.length)} of ${number(rows.length)} shown` : "";
    for (const [at, heading] of headings.entries()) {
      const direction = listing.descending ? "descending" : "ascending";
      heading.setAttribute("aria-sort", columns[at].title === listing.column ? direction : "none");
    }
  }

  const headings = columns.map((column) => {
    const onclick = () => {
      listing.descending = listing.column === column.title ? !listing.descending : !column.textual;
      listing.column = column.title;
      fill();
    };
    return h("th", { scope: "col", class: classOf(column) }, h("button", { onclick }, column.mark?.(column.part), column.title));
  });
  const oninput = ({ target }) => {
    listing.query = target.value;
    fill();
  };
  fill();
  return h("section", null,
    h("div", { class: "heading-row" },
      h("h2", null, "Submissions"),
      found,
      h("input", { type: "search", "aria-label": "Search by name, source or flag", placeholder: "Name, source or flag", value: listing.query, oninput })),
    h("table", { class: "ranking" }, h("thead", null, h("tr", null, headings)), body));
}

function distribution(scores) {
  const bins = Array(11).fill(0); // none at all, and then each tenth
  for (const score of scores) bins[Math.ceil(score * 10 - 1e-9)]++;
  const column = (count, at) => {
    const range = at ? `over ${10 * at - 10}% to ${10 * at}%` : "0%";
    return h("li", { title: range },
      h("span", { class: "unseen" }, `${range}: `),
      h("span", { class: count ? null : "unseen" }, number(count)),
      h("span", { class: "column", style: `height: ${(64 * count) / Math.max(...bins, 1)}px` }),
      h("span", { class: "faint", "aria-hidden": "true" }, at ? `≤${10 * at}` : "0%"));
  };
  return h("ol", { class: "distribution" }, bins.map(column));
}

function overview() {
  const skipped = data.unread.filter(({ role, partly }) => role === "submission" && !partly);
  const rows = [
    ...submissions.map(summaryOf),
    ...skipped.map(({ name }) => ({ name, score: null, parts: {}, longestWords: 0, flags: [] })),
  ];
  const scores = rows.map(({ score }) => score).filter((score) => score !== null).sort((a, b) => a - b);
  const middle = (scores[(scores.length - 1) >> 1] + scores[scores.length >> 1]) / 2;
  const figure = (value, label) => h("div", null, h("dt", null, label), h("dd", null, value));
  const undecided = data.templates.some((_, index) => !review.templates.has(index));
  return [
    h("h1", null, "Overview"),
    scope(),
    unreadFiles(),
    undecided && h("p", { class: "notice" },
      "Most submissions share some text, which raises their scores. It may be the assignment’s own. ",
      h("a", { href: "#/shared" }, "See it and decide")),
    rows.length > 1 && h("div", { class: "two-panels" },
      panel(inClass ? "The class" : "In all", h("dl", { class: "figures" },
        figure(number(scores.length), "checked"),
        figure(number(rows.length - scores.length), "not checked"),
        scores.length > 0 && [figure(percent(middle), "median score"), figure(percent(scores.at(-1)), "highest score")])),
      panel("Submissions by score", distribution(scores))),
    ranking(rows),
  ];
}
