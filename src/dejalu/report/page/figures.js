// Figures and labels that several views show in the same way.

const ATTRIBUTIONS = {
  none: "Not quoted or cited",
  cited: "Cited, but not quoted",
  quoted: "Quoted, but not cited",
  "quoted-and-cited": "Quoted and cited",
};
const ROLES = { source: "source", library: "library document", submission: data.peer, own: "own earlier work" };
const COLOURS = 8;

const colourOf = (origin) => `colour-${(origin.number - 1) % COLOURS}`;
const wordsOf = (match) => match.word_span[1] - match.word_span[0];
const flagName = (kind) => kind.replaceAll("-", " ");
const roleOf = (match) => (match.group ? "shared passage" : ROLES[match.source_role]);
const badge = (origin) => h("span", { class: `badge ${colourOf(origin)}` }, origin.number);

/** A text's series, date and id, and a link that shows which site it leads to. */
function whereFrom({ name, about = [], url }) {
  const site = url && URL.canParse(url) && new URL(url).host;
  const link = site && h("a", { href: url, target: "_blank", rel: "noopener noreferrer", class: "outside", title: url, "aria-label": `${name} at ${site}, in a new tab` }, site);
  const parts = [...about.map(isolated), link].filter(Boolean);
  return parts.length > 0 && h("small", { class: "where-from" }, joinedBy(parts, " · "));
}

function pagesOf(span) {
  if (!span) return null;
  return span[0] === span[1] ? `page ${span[0]}` : `pages ${span[0]}–${span[1]}`;
}

function kindOf(match) {
  if (match.kind !== "translated") return match.kind;
  const names = new Intl.DisplayNames("en", { type: "language" });
  const [own, other] = [match.language, match.source_language].map((code) => names.of(code));
  // Between classmates, who translated whom is unknown.
  return withClassmates(match) ? `translation: ${own} and ${other}` : `translated from ${other} to ${own}`;
}

function partsBar(parts) {
  const piece = (part) => h("span", { class: `part ${part}`, style: `width: ${100 * (parts[part] ?? 0)}%` });
  return h("span", { class: "bar", "aria-hidden": "true" }, Object.keys(PARTS).map(piece));
}

const swatch = (part) => h("span", { class: `swatch part ${part}`, "aria-hidden": "true" });

/** The score as checked, where the review has changed it. */
function beforeReview(submission, score) {
  if (score === submission.score) return null;
  return h("span", { class: "was" }, `${percent(submission.score)} before review`);
}

function unreadFiles() {
  if (!data.unread.length) return null;
  const state = ({ role, partly }) => {
    if (role === "submission") return partly ? "Submission checked only in part" : "Submission not checked";
    return partly ? "Source used only in part" : "Source not used";
  };
  const line = (file) =>
    h("li", null, h("strong", null, state(file), ": ", isolated(file.name), ". "), sentence(file.reason));
  return h("section", { class: "warning" },
    h("h2", null, `${counted(data.unread.reduce((sum, { count }) => sum + count, 0), "file")} could not be read, or only in part`),
    h("ul", data.unread.length > 8 ? { class: "long", tabindex: 0 } : null, data.unread.map(line)));
}

function scope() {
  const meaning = data.signature.includes("+meaning");
  return h("p", { class: "scope" },
    `Compared with ${data.compared}. `,
    !meaning && "Only wording was compared, so translation and free rewording are missed. ",
    h("strong", null, data.caution));
}
