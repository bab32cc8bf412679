// Chooses the view by the address, so that Back works and a place in the report can be linked to.

const app = document.getElementById("app");
const main = h("main", { tabindex: -1 });
const navigation = h("nav", { "aria-label": "Views" });
const saveButton = h("button", {
  id: "save",
  onclick() {
    saveReview();
    showSaveState();
  },
});

function showSaveState() {
  saveButton.textContent = review.unsaved ? "Save review (unsaved)" : "Save review";
  saveButton.className = review.unsaved ? "primary" : "";
}

function currentPlace() {
  const [, view, index, detail, passage] = location.hash.split("/");
  const home = view !== "sources" && data.alone;
  const submission = home ? submissions[0] : view === "submission" ? submissions[index - 1] : null;
  return { view, submission, detail, match: submission?.matches[passage - 1] };
}

function redraw() {
  const { view, submission, detail, match } = currentPlace();
  const focused = document.activeElement?.id;
  if (match && detail === "passage") refill(main, passageView(submission, match));
  else if (submission) refill(main, documentView(submission));
  else refill(main, (view === "shared" ? collusionView : view === "sources" ? sourcesView : overview)());

  const tabs = data.alone ? { "": "Submission" } : { "": "Overview" };
  if (!data.alone && submissions.length > 1) tabs.shared = inClass ? "Classmates" : "Shared";
  tabs.sources = "Sources";
  const tab = ([name, title]) =>
    h("a", { href: `#/${name}`, "aria-current": name === (view in tabs ? view : "") && "true" }, title);
  refill(navigation, Object.entries(tabs).map(tab));
  showSaveState();
  document.title = `${main.querySelector("h1").textContent} · Text reuse report`;
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

function arrive() {
  redraw();
  const { detail, match } = currentPlace();
  const opened = match && detail === "at" && document.getElementById(`passage-${match.index + 1}`);
  if (opened) {
    opened.scrollIntoView({ block: "center" });
    opened.focus({ preventScroll: true });
  } else {
    scrollTo(0, 0);
    if (!main.contains(document.activeElement)) main.focus({ preventScroll: true });
  }
}

addEventListener("hashchange", arrive);
addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  main.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`)?.click();
});
addEventListener("beforeprint", () => {
  const place = document.getElementById("all-passages");
  if (place) refill(place, allPassages(currentPlace().submission));
});
addEventListener("beforeunload", (event) => {
  if (review.unsaved) event.preventDefault();
});

refill(app,
  h("header", null,
    h("span", { class: "brand" }, "Text reuse report"),
    navigation,
    h("span", { class: "actions" }, h("button", { onclick: () => print() }, "Print"), saveButton)),
  main,
  h("footer", null, data.signature.split("|").filter((setting) => !setting.endsWith(":")).join(" · ")));
document.documentElement.classList.add("scripted");
redraw();
