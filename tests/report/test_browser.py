"""The report in a real browser."""

import json
from functools import partial
from textwrap import wrap

import pytest
from axe_playwright_python.sync_playwright import Axe

import dejalu
from dejalu.report.figures import percent
from tests.reading.files import draw_lines, pdf
from tests.report.classes import ESSAYS, MARKUP, PROMPT, SOURCES, check_class
from tests.samples import BEAVERS, PEAT, PEAT_PARAGRAPHS, prose
from tests.style import hands


@pytest.fixture(scope="module")
def result():
    return check_class()


@pytest.fixture
def show(browser, tmp_path):
    """Opens a result or a file. Any error in the page, or request from it, fails the test."""
    problems, contexts = [], []

    def show(report, **options):
        if isinstance(report, dejalu.Result):
            report.write_report(path := tmp_path / f"report-{len(contexts)}.html")
            report = path
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(5000)
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("dialog", problems.append)
        page.on("request", lambda r: r.url.startswith(report.as_uri()) or problems.append(r.url))
        page.goto(report.as_uri())
        return page

    yield show
    for context in contexts:
        context.close()
    assert problems == []


def go(page, place):
    page.evaluate("place => { history.pushState(null, '', place); arrive(); }", f"#/{place}")


def place_of(result, id):
    return f"submission/{[document.id for document in result.documents].index(id) + 1}"


def column(page, name):
    return page.locator(f".ranking td.{name}").all_text_contents()


def words(text):
    return "".join(text.split())


def test_the_overview_ranks_searches_and_sorts(show, result):
    page = show(result)
    assert column(page, "submission") == ["empty.txt", *(d.id for d in result.ranked())]
    assert column(page, "score") == ["not checked", *(percent(d.score) for d in result.ranked())]
    text = page.inner_text("main")
    for expected in ("not a verdict", "4 of 5 sources; not the web", "Source not used: scan.txt"):
        assert expected in text
    page.get_by_role("button", name="Submission").click()
    assert column(page, "submission")[1:4] == ["astral.txt", "empty.txt", "quoting.txt"]
    page.fill("input[type=search]", "LOOKALIKE")
    assert column(page, "submission") == [f"{MARKUP}.txt"]


def test_scores_and_highlights_are_those_of_the_json(show, result):
    page = show(result)
    assert max(len(d.matches) for d in result.documents) > 5
    for number, document in enumerate(result.documents):
        go(page, f"submission/{number + 1}")
        text = result.text(document.id)
        assert page.evaluate("n => scoreOf(submissions[n]).score", number) == document.score
        assert page.inner_text("#score") == percent(document.score)
        assert words(page.text_content("article")) == words(text)
        counted = sorted({at for m in document.matches for a, b in m.counted for at in range(a, b)})
        shown = page.locator("article mark:not(.uncounted)").all_text_contents()
        assert words("".join(shown)) == words("".join(text[at] for at in counted))
        for index, match in enumerate(document.matches, 1):
            marks = page.locator(f'mark[data-passages~="{index}"]').all_text_contents()
            assert words("".join(marks)) == words(text[match.start : match.end])
        for index, match in enumerate(document.matches, 1):
            go(page, f"submission/{number + 1}/passage/{index}")
            other = result.text(match.source, match.source_role)[
                match.source_start : match.source_end
            ]
            assert page.locator(".passage").all_text_contents() == [
                text[match.start : match.end],
                other,
            ]


def test_percentages_round_as_in_the_terminal(show, result):
    shares = [0, 0.001, 0.005, 0.125, 0.145, 0.285, 0.994, 0.999, 1, None]
    assert show(result).evaluate("s => s.map(percent)", shares) == list(map(percent, shares))


def test_markup_stays_text_and_tampering_is_shown_in_place(show, result):
    page = show(result)
    page.get_by_role("link", name=MARKUP).first.click()
    assert page.inner_text("h1:has(bdi)") == f"{MARKUP}.txt"
    assert page.locator("img").count() == 0
    assert page.locator("article .lookalike-letters").all_text_contents()[:2] == ["Nоne", "оf"]


def test_passages_by_keyboard_with_changes_and_sentences_marked(show, result):
    page = show(result)
    place = place_of(result, "translated.txt")
    go(page, f"{place}/passage/5")
    page.keyboard.press("ArrowRight")
    page.get_by_text("translated from English to French").first.wait_for()
    own, other = page.locator('.sides .sentence[data-pair="3"]').all_text_contents()
    assert (own[:13], other[:13]) == ("L'eau revient", "Water returns")
    page.keyboard.press("Escape")
    page.wait_for_selector("#passage-6:focus")
    page.keyboard.press("Enter")
    page.get_by_text("Passage 6 of 6").wait_for()

    document = next(d for d in result.documents if d.id == "astral.txt")
    go(page, f"{place_of(result, document.id)}/passage/{len(document.matches)}")
    changed = page.locator(".passage").first.locator(".changed").all_text_contents()
    assert len(changed) > 8
    assert all("quux" in piece for piece in changed)
    assert page.locator(".plot a").count() == 1


def test_dismissing_a_source_gives_the_score_without_it(show):
    essay = {"astral.txt": ESSAYS["astral.txt"]}
    page = show(dejalu.check(essay, SOURCES, fast=True))
    go(page, "submission/1")
    before = page.inner_text("#score")
    page.get_by_role("button", name="Dismiss peat.txt").click()
    without = dejalu.check(essay, SOURCES, fast=True, ignore="peat.txt").documents[0]
    assert page.evaluate("scoreOf(submissions[0]).score") == without.score
    assert page.inner_text("#score") == percent(without.score) != before
    page.get_by_role("button", name="Restore peat.txt").click()
    assert page.inner_text("#score") == before


@pytest.mark.parametrize("size", [6, 14], ids=["pair by pair", "as a group"])
def test_a_likely_template_is_no_group_and_one_click_takes_it_out(show, size):
    essays = {f"{n:02}": f"{PROMPT}\n\n{prose(n, 100)}" for n in range(size)}
    for name in ("00", "01"):
        essays[name] += f"\n\n{PEAT_PARAGRAPHS[0]}"
    page = show(dejalu.check(essays, fast=True))
    page.get_by_role("link", name="See it and decide").click()
    assert page.text_content("blockquote") == PROMPT
    assert page.locator("h2").all_text_contents()[1:] == ["Group 1: 2 submissions"]
    page.get_by_role("button", name="Treat as a template").click()
    proper = dejalu.check(essays, template={"prompt": PROMPT}, fast=True)
    scores = page.evaluate("submissions.map(s => scoreOf(s).score)")
    assert scores == [document.score for document in proper.documents]
    page.locator("#threshold").fill("60")
    assert page.locator(".graph").count() == 0


def test_a_template_leaves_every_part_of_a_submissions_view(show):
    essays = {f"s{n}": f"{PROMPT}\n\n{prose(n, 100)}" for n in range(5)} | {"s5": PROMPT}
    essays["s0"] += f"\n\n{PEAT_PARAGRAPHS[0]}"
    page = show(dejalu.check(essays, {"peat.txt": PEAT}, fast=True))
    go(page, "shared")
    assert "No submissions share that much, apart from" in page.inner_text("main")
    page.get_by_role("button", name="Treat as a template").click()
    go(page, "submission/1")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    for part in (".strip span", ".origins li", ".printed-passage"):
        assert page.locator(part).count() == 1
    assert "Not quoted or cited1 passage" in page.text_content("main")
    for place, reason in (("submission/6", "treated as a template"), ("", "only template")):
        go(page, place)
        assert reason in page.inner_text("main")


def test_identical_essays_are_a_group_and_no_template(show):
    essays = {f"s{n}": prose(max(n, 3), 200) for n in range(6)}
    page = show(dejalu.check(essays, fast=True))
    go(page, "shared")
    assert page.locator("h2").all_text_contents() == ["Group 1: 4 submissions"]


def test_a_classmate_is_never_called_the_source(show):
    page = show(dejalu.check({"a": PEAT, "b": f"{PEAT_PARAGRAPHS[2]}\n\n{BEAVERS}"}, fast=True))
    for place in ("submission/1", "submission/1/passage/1"):
        go(page, place)
        assert "source" not in page.inner_text("main").lower().replace("0 sources", "")


@pytest.mark.parametrize(
    ("count", "compared"),
    [(1, "1 source"), (4, "3 other submissions, 1 source"), (5, "4 classmates, 1 source")],
)
def test_only_a_class_has_classmates(show, run, write, tmp_path, count, compared):
    for n in range(count):
        write(f"in/{n}.txt", f"{PEAT_PARAGRAPHS[0]}\n\n{BEAVERS}\n\n{prose(n, 50)}")
    check = "check", "in", "--against", write("peat.txt", PEAT), "--fast"
    outcome = run(*check, "--report", "all.html", "--reports", "each")
    assert f"Compared with {compared};" in outcome.out
    shown = [outcome.out + outcome.err]
    for report in ("all.html", "each/report-0.txt.html"):
        page, text = show(tmp_path / report), ""
        for place in ("", "submission/1", "submission/1/passage/2", "shared", "sources"):
            go(page, place)
            text += page.inner_text("#app")
        shown.append(text)
    assert ["class" in text.lower() for text in shown] == [count == 5] * 3


def test_a_saved_review_keeps_dismissals_and_notes(show, result, tmp_path):
    page, place = show(result), place_of(result, "rtl.txt")
    go(page, f"{place}/passage/6")
    page.click("#dismiss")
    score = page.inner_text("#score")
    go(page, place)
    page.fill("#note", note := f"Spoke to the student. {MARKUP}\n😀")
    for name in ("once.html", "twice.html"):
        with page.expect_download() as download:
            page.click("#save")
        download.value.save_as(tmp_path / "class" / name)
        page = show(tmp_path / "class" / name)
        go(page, place)
        assert (page.inner_text("#score"), page.input_value("#note")) == (score, note)
        assert "before review" in page.inner_text("main")
    (tmp_path / "class/a.txt").write_text(PEAT)
    assert [d.id for d in dejalu.check(tmp_path / "class", {"b": PEAT}, fast=True).documents] == [
        "a.txt"
    ]


@pytest.mark.parametrize(
    "options",
    [{}, {"color_scheme": "dark", "viewport": {"width": 360, "height": 700}}],
    ids=["desk", "dark phone"],
)
def test_every_view_is_accessible_and_fits(show, result, options):
    page = show(result, **options)
    views = [
        "",
        "shared",
        "sources",
        *(place_of(result, id) for id in ("quoting.txt", f"{MARKUP}.txt")),
    ]
    for place in (*views, f"{place_of(result, 'translated.txt')}/passage/6"):
        go(page, place)
        violations = Axe().run(page).response["violations"]
        assert [(place, v["id"], v["nodes"][0]["html"]) for v in violations] == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_printed_submission_has_its_passages_page_numbers_and_note(show, write, tmp_path):
    pages = [partial(draw_lines, lines=wrap(text)) for text in (prose(1, 60), PEAT_PARAGRAPHS[2])]
    essay = write("essay.pdf", pdf(*pages))
    dejalu.check(essay, {"peat.txt": PEAT}, fast=True).write_report(
        tmp_path / "one.html", "essay.pdf"
    )
    page = show(tmp_path / "one.html")
    page.fill("#note", "Refer this to the board.")
    page.pdf(path=tmp_path / "printed.pdf")
    printed = dejalu.check(tmp_path / "printed.pdf", fast=True).text("printed.pdf")
    for expected in ("Refer this to the board.", "Passage 1", "page 2", "peat.txt"):
        assert expected in printed
    assert "Dismiss" not in printed


def test_without_scripts_the_scores_still_show(show, result):
    text = show(result, java_script_enabled=False).inner_text("body")
    assert f"{percent(result.ranked()[0].score)}\t{result.ranked()[0].id}" in text
    assert "not checked\tempty.txt" in text


@pytest.mark.parametrize("shared", [False, True])
def test_a_change_of_style_is_drawn_and_can_be_found(show, tmp_path, shared):
    texts = {"ann.txt": f"😀 {MARKUP}\n\n{hands.essay()}", "bob.txt": PEAT_PARAGRAPHS[0]}
    result = dejalu.check(texts, {"book": hands.BORROWED}, fast=True, style=True)
    (flag,) = (flag for flag in result.documents[0].flags if flag.kind == "style-change")
    if shared:
        result = result.anonymised()
    id = next(document.id for document in result.documents if document.style.curve)
    result.write_report(report := tmp_path / "style.html", id if shared else None)
    page = show(report)
    go(page, "submission/1")
    marked = "".join(page.locator(".paper .style-change").all_text_contents())
    assert "".join(marked.split()) == "".join(texts["ann.txt"][flag.start : flag.end].split())
    assert page.locator(".style-curve .change").count() == 1
    page.get_by_role("button", name="Show change 1").click()
    assert page.evaluate("document.activeElement.id") == "style-1"
    assert Axe().run(page).violations_count == 0
    if not shared:
        go(page, "submission/2")
        assert "too short to judge its style" in page.locator(".warning").inner_text()


def test_a_source_is_shown_by_its_title_and_linked_only_on_the_web(show, write):
    urls = [
        "https://example.org/a?b=<c>",
        "javascript:alert(1)//https://x",
        "file:///a",
        "http://[",
    ]
    lines = (
        json.dumps(
            {"id": n, "text": prose(n, 80), "title": f"{MARKUP} {n}", "url": url, "date": "1851"}
        )
        for n, url in enumerate(urls)
    )
    essay = "\n\n".join(prose(n, 80) for n in range(4))
    page = show(dejalu.check({"a": essay}, against=write("a.jsonl", "\n".join(lines)), fast=True))
    for place in ("submission/1", "submission/1/passage/1", "sources"):
        go(page, place)
        (link,) = page.locator("main a:not([href^='#'])").all()
        assert [link.get_attribute(name) for name in ("href", "rel")] == [
            urls[0],
            "noopener noreferrer",
        ]
        assert f"{MARKUP} 0" in page.inner_text("main")
        assert "1851 · id 0 · example.org" in page.inner_text("main")


def test_one_manuscript_gets_no_figures_of_a_class(show, result):
    assert "median score" in show(result).inner_text("main")
    page = show(dejalu.check({"manuscript": PEAT}, against={"paper": PEAT}, fast=True))
    assert column(page, "score") == ["100%"]
    assert "median score" not in page.inner_text("main")


def test_own_earlier_work_is_not_listed_as_uncited(show):
    page = show(dejalu.check({"manuscript": PEAT}, own={"preprint": PEAT}, fast=True))
    go(page, "submission/1")
    text = page.text_content("main")
    assert "Not quoted or cited0%" in text and "Own earlier work1 passage100%" in text
