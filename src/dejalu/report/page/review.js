// What the reader has decided, and the scores that follow from it.

const stored = JSON.parse(document.getElementById("review").textContent);
const review = {
  dismissed: new Set(stored.dismissed),
  templates: new Set(stored.templates),
  notes: stored.notes ?? {},
  unsaved: false,
};

const keyOf = (match) => `${match.document}/${match.index}`;
const isDismissed = (match) => review.dismissed.has(keyOf(match));

function setDismissed(matches, dismissed) {
  for (const match of matches) review.dismissed[dismissed ? "add" : "delete"](keyOf(match));
  review.unsaved = true;
}

function setTemplate(index, isTemplate) {
  review.templates[isTemplate ? "add" : "delete"](index);
  review.unsaved = true;
}

function setNote(submission, note) {
  review.notes[submission.index] = note;
  review.unsaved = true;
}

for (const submission of submissions) submission.templates = [];
data.templates.forEach((copies, index) => {
  for (const [owner, start, end, ...words] of copies) {
    submissions[owner].templates.push({ index, start, end, words });
  }
});

const templatesIn = (submission) => submission.templates.filter(({ index }) => review.templates.has(index));
const templateWords = (submission) => templatesIn(submission).map(({ words }) => words);
const countedSpans = (matches) => matches.flatMap((match) => match.counted_word_spans);
const isStanding = (match) => !isDismissed(match) && !isTemplateText(match);
const standing = (submission) => submission.matches.filter(isStanding);
const ownWords = (submission) => submission.own_words - sizeOf(templateWords(submission));

const CHANCE_WORDS = 3; // that two copies of a template may have in common beyond it

/** Whether a passage is only what the reader treats as a template. Such a passage is not shown. */
function isTemplateText(match) {
  const template = templateWords(submissions[match.document]);
  if (!template.length) return false;
  const beyond = sizeBeyond([match.word_span], template);
  return beyond <= CHANCE_WORDS && beyond < sizeOf([match.word_span]);
}

const beyondTemplates = (matches) => matches.filter((match) => !isTemplateText(match));

/** The flags as checked, and the reason if the review has left nothing to score. */
function flagsOf(submission) {
  if (submission.score === null || ownWords(submission) > 0) return submission.flags;
  return [...submission.flags, { kind: "only-template", message: "all of its words are treated as a template, so it has no score" }];
}

/** The share of a submission's own words that lies in some spans of words. */
function shareOf(submission, spans) {
  return sizeBeyond(spans, templateWords(submission)) / Math.max(ownWords(submission), 1);
}

function partOf(match) {
  if (match.group) return "groups";
  return { submission: "classmates", library: "library" }[match.source_role] ?? "sources";
}

const withClassmates = (match) => match.source_role === "submission";

const PARTS = { sources: "from sources", library: "from the library", groups: "shared with many", classmates: `shared with ${inClass ? "a classmate" : "another submission"}` };

/** A word counts once, in the first part that has it. Template words are not the author's own. */
function scoreOf(submission) {
  const own = ownWords(submission);
  if (submission.score === null || own === 0) return { score: null, parts: {} };
  const parts = {};
  let spans = templateWords(submission);
  let total = 0;
  for (const part of Object.keys(PARTS)) {
    const more = countedSpans(standing(submission).filter((match) => partOf(match) === part));
    const words = sizeBeyond(more, spans);
    parts[part] = words / own;
    total += words;
    spans = [...spans, ...more];
  }
  return { score: total / own, parts, words: total, own };
}

/** The texts that a submission matches, numbered by their share before any review. */
function originsOf(submission) {
  if (!submission.origins) {
    const byText = new Map();
    for (const match of submission.matches) {
      if (!byText.has(match.source)) byText.set(match.source, []);
      byText.get(match.source).push(match);
    }
    const size = (matches) => sizeOf(countedSpans(matches)) + (withClassmates(matches[0]) ? 0 : 0.5);
    submission.origins = [...byText.values()]
      .sort((a, b) => size(b) - size(a))
      .map((matches, at) => ({ number: at + 1, text: texts[matches[0].source], matches }));
    for (const origin of submission.origins) for (const match of origin.matches) match.origin = origin;
  }
  return submission.origins;
}

const shownOrigins = (submission) => originsOf(submission).filter(({ matches }) => beyondTemplates(matches).length);

function shareOfOrigin(submission, origin) {
  return shareOf(submission, countedSpans(origin.matches.filter(isStanding)));
}

/** The same file again, with the review in it. */
function saveReview() {
  const copy = document.documentElement.cloneNode(true);
  copy.removeAttribute("class");
  copy.querySelector("#app").replaceChildren();
  const decided = { dismissed: [...review.dismissed], templates: [...review.templates], notes: review.notes };
  copy.querySelector("#review").textContent = JSON.stringify(decided).replaceAll("<", "\\u003c");
  const file = new Blob(["<!doctype html>\n", copy.outerHTML], { type: "text/html" });
  const name = decodeURIComponent(location.pathname.split("/").pop()).replace(/(-reviewed)?\.html?$/i, "");
  const href = URL.createObjectURL(file);
  h("a", { href, download: `${name || "dejalu-report"}-reviewed.html` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  review.unsaved = false;
}
