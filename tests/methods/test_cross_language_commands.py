import shlex
import subprocess
import sys

import pytest

from dejalu.methods.cross_language.resources import sides
from tests.methods.bilingual import DICTIONARY, sentences

PARALLEL, COMPARABLE = "--parallel train.en train.fr", "--comparable train.en train.fr"
WORDS = "--dictionary en-fr.tsv"
EVALUATE = "evaluate cross-language test.en test.fr"


@pytest.fixture(autouse=True)
def files(write):
    for name, pairs in (("train", sentences(100, 0)), ("test", sentences(30, 1))):
        english, french = sides([*pairs, ("", "")])
        write(f"{name}.en", "\ufeff" + "\n".join(english) + "\n")
        write(f"{name}.fr", ("\r\n".join(french) + "\r\n").encode("cp1252"))
    write("en-fr.tsv", "".join(f"{word}\t{translation}\r\n" for word, translation in DICTIONARY))
    write("essay.txt", "The beaver, the otter and the willow of Saskatchewan.")
    write("sources/near.txt", "Le castor, la loutre et le saule de la Saskatchewan.")
    write("sources/far.txt", "Un hibou.")


@pytest.mark.parametrize(
    "method",
    [
        *(
            "cl-c3g",
            "cl-cognates",
            "encoder",
            f"cl-fusion {PARALLEL} {WORDS}",
            f"cl-margin {PARALLEL}",
        ),
        *(f"{name} {WORDS}" for name in ("cl-cts", "cl-vsm", "t-ma")),
        *(f"{name} {PARALLEL}" for name in ("cl-asa", "cl-length")),
        *(f"{name} {COMPARABLE}" for name in ("cl-esa", "cl-lsi")),
    ],
)
def test_every_method_puts_the_translation_first(run, method):
    figures = run(
        *f"similarity {method} essay.txt --against sources --least -99 --json -".split()
    ).json
    assert [figure["second"] for figure in figures] == ["near.txt", "far.txt"]
    assert figures[0]["similarity"] > figures[1]["similarity"]


def test_only_methods_that_use_scikit_learn_import_it():
    code = "import sys, dejalu.methods.cross_language.catalogue; print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_evaluate_runs_what_it_has_files_for(run):
    outcome = run(*f"{EVALUATE} {WORDS} --json -".split())
    results = outcome.json["results"]
    assert {r["level"]: r["units"] for r in results} == {"chunk": 6, "sentence": 30, "document": 2}
    assert {r["direction"] for r in results} == {"en→fr", "fr→en"}
    assert {r["f1"] for r in results if r["method"] == "cl-cts" and r["level"] == "sentence"} == {1}
    assert "Left out: cl-asa needs --parallel" in outcome.err


def test_evaluate_says_when_it_is_tested_on_its_training_text(run):
    outcome = run(*f"{EVALUATE} --parallel test.en test.fr --methods cl-asa".split())
    assert (
        "holds 30 of the lines of test" in outcome.err
        and "F1, sentence, test: 30 units" in outcome.out
    )


def test_the_translator_is_told_the_direction(run, write):
    write(
        "echo.py",
        "import sys\nassert sys.argv[1] in ('en-fr', 'fr-en')\nsys.stdout.buffer.write(sys.stdin.buffer.read())",
    )
    write("same.en", "otter\nbeaver\n")
    write("same.fr", "otter\nbeaver\n")
    command = f"{shlex.quote(sys.executable)} echo.py {{source}}-{{target}}"
    arguments = "evaluate cross-language same.en same.fr --methods t-ma --json -".split()
    assert [r["f1"] for r in run(*arguments, "--translator", command).json["results"]] == [1, 1]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"similarity cl-cts sources {WORDS}", "--against"),
        ("similarity t-ma --text a b", "needs --dictionary or --translator"),
        ("similarity t-ma --text a b --translator ./missing", "missing"),
        ("similarity t-ma --text a b --translator '", "cannot be read"),
        ("similarity cl-cts --text a b --dictionary train.en", "line 1"),
        ("similarity cl-asa --text a b --parallel train.en test.fr", "equally many"),
        ("similarity cl-esa --text a b --comparable essay.txt essay.txt", "at least two"),
        ("similarity cl-fusion --text a b --parallel test.en test.fr", "needs 50"),
        (f"similarity cl-margin --text a b {PARALLEL}", "several candidates"),
        ("similarity encoder --text a b --model nowhere", "no such folder"),
        (f"similarity cl-cts --text a b {WORDS} --json en-fr.tsv", "will not write over"),
        (f"{EVALUATE} {PARALLEL} --json train.fr", "will not write over"),
        (f"{EVALUATE} --methods cl-kga", "no method cl-kga"),
        (f"{EVALUATE} --threshold nan", "finite number"),
        (f"{EVALUATE} --methods cl-cts", "needs --dictionary for en and fr"),
        (f"{EVALUATE} --dictionary essay.txt", "like en-fr.tsv"),
        (f"{EVALUATE} --document-ids train.en", "has 101 lines"),
        ("evaluate cross-language test.en train.fr", "no translation"),
        ("evaluate cross-language sources/near.txt sources/far.txt", "no two units"),
    ],
)
def test_bad_input_is_explained(run, command, message):
    outcome = run(*command.split())
    assert outcome.status == 2 and message in outcome.err and "Traceback" not in outcome.err
