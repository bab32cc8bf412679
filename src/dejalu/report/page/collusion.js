// Submissions that share text with each other. Who wrote it first is unknown, so links have no direction.

let threshold = 10; // per cent of either submission
const GRAPH = { width: 420, height: 260, mostNamed: 14 };

/** Links between texts: two submissions, or a submission and a passage that many share. */
function sharingLinks() {
  const links = new Map();
  for (const submission of submissions) {
    const likelyTemplate = submission.templates.map(({ words }) => words);
    for (const origin of originsOf(submission)) {
      const matches = origin.matches.filter((match) => withClassmates(match) && isStanding(match));
      const words = sizeBeyond(countedSpans(matches), likelyTemplate);
      const share = words / Math.max(submission.own_words - sizeOf(likelyTemplate), 1);
      if (!words) continue;
      const ends = [submission.index, matches[0].source].sort((a, b) => a - b);
      const first = matches.find((match) => sizeBeyond(match.counted_word_spans, likelyTemplate));
      if (share > (links.get(`${ends}`)?.share ?? 0)) links.set(`${ends}`, { ends, share, words, first });
    }
  }
  return [...links.values()].sort((a, b) => b.share - a.share);
}

/** The sets of texts that links join, strongest first. */
function clustersOf(links) {
  const homes = new Map();
  const rootOf = (node) => {
    while (homes.has(node)) node = homes.get(node);
    return node;
  };
  for (const { ends } of links) {
    const [a, b] = ends.map(rootOf).sort((one, other) => one - other);
    if (a !== b) homes.set(b, a);
  }
  const clusters = new Map();
  for (const link of links) {
    const root = rootOf(link.ends[0]);
    if (!clusters.has(root)) clusters.set(root, []);
    clusters.get(root).push(link);
  }
  return [...clusters.values()].map((some) => ({ links: some, nodes: [...new Set(some.flatMap(({ ends }) => ends))] }));
}

const isSubmission = (node) => node < submissions.length;
const nodeName = (node) => (isSubmission(node) ? texts[node].name : "a passage that many share");

function graph({ nodes, links }) {
  const { width, height, mostNamed } = GRAPH;
  const [outer, inner] = [nodes.filter(isSubmission), nodes.filter((node) => !isSubmission(node))];
  const flat = nodes.length === 2;
  const places = new Map();
  for (const [ring, radius] of [[outer, 95], [inner, inner.length > 1 ? 30 : 0]]) {
    ring.forEach((node, at) => {
      const angle = (2 * Math.PI * at) / ring.length - (flat ? Math.PI : Math.PI / 2);
      places.set(node, [width / 2 + radius * Math.cos(angle), height / 2 + radius * Math.sin(angle)]);
    });
  }
  const edge = ({ ends, share }) => {
    const [[x1, y1], [x2, y2]] = ends.map((node) => places.get(node));
    return [
      svg("line", { x1, y1, x2, y2, "stroke-width": (1 + 8 * share) * (links.length > 30 ? 0.3 : 1) }),
      links.length <= 3 && svg("text", { class: "share", x: (x1 + x2) / 2, y: (y1 + y2) / 2 + 4 }, percent(share)),
    ];
  };
  const dot = (node) => {
    const [x, y] = places.get(node);
    const title = svg("title", null, nodeName(node));
    if (!isSubmission(node)) return svg("rect", { x: x - 8, y: y - 8, width: 16, height: 16 }, title);
    const letters = Array.from(nodeName(node).split(": ")[0]);
    const aside = Math.abs(x - width / 2) > 20 ? Math.sign(x - width / 2) : 0;
    const anchor = ["end", "middle", "start"][aside + 1];
    const label = { x: x + 12 * aside, y: aside ? y + 4 : y + (y < height / 2 ? -13 : 22), "text-anchor": anchor };
    const named = outer.length <= mostNamed;
    return [
      svg("circle", { cx: x, cy: y, r: named ? 7 : 3 }, title),
      named && svg("text", label, letters.length > 16 ? `${letters.slice(0, 15).join("")}…` : letters.join("")),
    ];
  };
  const viewBox = flat ? `0 ${height / 2 - 30} ${width} 60` : `0 0 ${width} ${height}`;
  return svg("svg", { class: "graph", viewBox, role: "img", "aria-label": "The links that are listed beside it" }, links.map(edge), nodes.map(dot));
}

function clusterPanel(cluster, at) {
  const name = (node) => (isSubmission(node) ? h("a", { href: documentLink(node) }, isolated(nodeName(node))) : nodeName(node));
  const line = ({ ends, share, words, first }) =>
    h("li", null,
      h("span", null, joinedBy(ends.map(name), " and ")),
      h("a", { href: passageLink(first), class: "whole" }, counted(words, "word")),
      h("strong", null, percent(share)));
  return panel(`Group ${at + 1}: ${counted(cluster.nodes.filter(isSubmission).length, "submission")}`,
    h("div", { class: "pair" }, graph(cluster), h("ul", { class: "rows long" }, cluster.links.map(line))));
}

function templatePanel(copies, index) {
  const decided = review.templates.has(index);
  const [owner, start, end] = [...copies].sort((a, b) => a[2] - a[1] - (b[2] - b[1]))[copies.length >> 1];
  const onclick = () => {
    setTemplate(index, !decided);
    redraw();
  };
  const members = new Set(copies.map(([member]) => member)).size;
  return h("section", { class: "panel template-text" },
    h("div", { class: "heading-row" },
      h("h2", null, `${decided ? "Treated as a template" : "Likely template"}: in ${number(members)} of ${counted(submissions.length, "submission")}`),
      h("button", { id: `template-${index}`, class: decided ? null : "primary", onclick }, decided ? "Count it again" : "Treat as a template")),
    h("blockquote", { dir: "auto", tabindex: 0 }, texts[owner].slice(start, end)),
    h("p", { class: "faint" }, decided
      ? "These words are left out of every score."
      : "Text that most submissions share is usually the assignment’s own. It makes no group below, but it counts in the scores until you treat it as a template."));
}

function collusionView() {
  const links = sharingLinks();
  const [groups, shown] = [h("div"), h("output", { for: "threshold" })];
  function fill() {
    const clusters = clustersOf(links.filter(({ share }) => 100 * share >= threshold - 1e-9));
    const weaker = links.length - clusters.reduce((sum, cluster) => sum + cluster.links.length, 0);
    shown.textContent = `${threshold}%`;
    const none = !data.peers
      ? "The submissions were not compared with each other."
      : `No submissions share that much${data.templates.length ? ", apart from the text above" : ""}.`;
    refill(groups,
      clusters.length ? clusters.map(clusterPanel) : h("p", { class: "panel" }, none),
      weaker > 0 && h("p", { class: "faint" }, `${counted(weaker, "weaker link")} not shown.`));
  }
  const oninput = ({ target }) => {
    threshold = Number(target.value);
    fill();
  };
  fill();
  return [
    h("h1", null, `Shared between ${inClass ? "classmates" : "submissions"}`),
    h("p", { class: "scope" }, "The texts alone do not show who wrote a passage first. What two authors both took from a given source or the library is shown against that source, and not here."),
    data.templates.map(templatePanel),
    h("p", { class: "threshold" },
      h("label", { for: "threshold" }, "Link two submissions that share at least "), shown, " of either ",
      h("input", { id: "threshold", type: "range", min: 0, max: 100, value: threshold, oninput })),
    groups,
  ];
}
