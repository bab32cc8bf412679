"""Each method on a case that is small enough to work out on paper."""

import sys
from math import exp, log, sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from dejalu import DejaluError
from dejalu.methods.cross_language import catalogue
from dejalu.methods.cross_language.asa import AlignmentSimilarity
from dejalu.methods.cross_language.bags import Bags
from dejalu.methods.cross_language.c3g import CharacterTrigrams, _trigrams
from dejalu.methods.cross_language.cognates import Cognateness
from dejalu.methods.cross_language.cts import ConceptualThesaurus
from dejalu.methods.cross_language.esa import ExplicitSemantics
from dejalu.methods.cross_language.fusion import Fusion
from dejalu.methods.cross_language.ibm1 import train_ibm1
from dejalu.methods.cross_language.length import LengthModel
from dejalu.methods.cross_language.lsi import LatentSemantics
from dejalu.methods.cross_language.margin import Margin
from dejalu.methods.cross_language.resources import sides
from dejalu.methods.cross_language.spelling import hashed
from dejalu.methods.cross_language.tma import Program, TranslateAndCompare, WordByWord
from dejalu.methods.cross_language.vsm import DictionaryVectors
from dejalu.methods.encoder import EncoderCosine
from tests.methods.bilingual import DICTIONARY, sentences

TWO_PAIRS = [("beaver swamp", "marais castor"), ("beaver", "castor")]
RESOURCES = catalogue.Resources(parallel=sentences(100, 0), dictionary=DICTIONARY)


def figure(method, text, other):
    return method.paired([text], [other])[0]


def chance(lexicon, word, translation):
    return lexicon.between(*(Bags.of([w]).terms for w in (word, translation)))[0, 0]


def test_trigrams_ignore_case_accents_and_punctuation():
    # eta, tat against eta, tap, ape. A trigram in one text of two weighs 1 + ln(3/2).
    rare = 1 + log(3 / 2)
    expected = 1 / sqrt((1 + rare**2) * (1 + 2 * rare**2))
    assert figure(CharacterTrigrams(), "ÉTAT!", "etape") == approx(expected)


def test_trigrams_take_frequencies_from_a_background():
    rare = 1 + log(2)  # eta is in the one background text, and the others in none
    expected = 1 / sqrt((1 + rare**2) * (1 + 2 * rare**2))
    assert figure(CharacterTrigrams(["eta"]), "etat", "etape") == approx(expected)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.text("ab 1字\U00020000", max_size=9), min_size=1, max_size=5))
def test_trigrams_are_those_of_each_text_alone(texts):
    spaced = [" ".join(text.split()) for text in texts]
    one_by_one = hashed([text[at : at + 3] for at in range(len(text) - 2)] for text in spaced)
    assert (_trigrams(texts) != one_by_one).nnz == 0


def test_cognates():
    # gove, 1984 and ! against gouv, 1984, ! and nati
    assert figure(Cognateness(), "government of 1984!", "gouvernement de 1984 ! nation") == approx(
        2 / sqrt(12)
    )
    assert figure(Cognateness(), "the nations", "the nationalité") == approx(1)


def test_length_model():
    model = LengthModel.fit([("ab", "ab"), ("ab", "abcd"), ("", "left out")])
    assert (model.mean, model.deviation) == (1.5, 0.5)
    assert model.matrix(["abcd"], ["ab  \n cde", "abcdefgh"])[0] == approx([1, exp(-0.5)])


def test_thesaurus():
    # Shared are beaver and the name; otter, swamp and saule are not; the rest are stop words.
    method = ConceptualThesaurus(DICTIONARY)
    assert figure(
        method, "the beavers, otter and swamp of Zog", "les castors et le saule de Zog"
    ) == approx(2 / 5)


def test_two_synonyms_share_one_translation_once():
    method = ConceptualThesaurus([("swamp", "marais"), ("bog", "marais")])
    assert figure(method, "swamp bog", "marais") == approx(1 / 2)


def test_dictionary_vectors():
    # The word swamp is spread over itself and marais; Zog stays, and is all that it could be.
    method = DictionaryVectors([("swamp", "marais")])
    assert figure(method, "swamp Zog", "marais") == approx(1 / 2)
    assert figure(method, "swamp Zog", "Zog") == approx(1 / sqrt(2))


@pytest.mark.parametrize(("rounds", "swamp", "beaver"), [(1, 1 / 2, 2 / 7), (2, 9 / 14, 72 / 307)])
def test_ibm_model_1(rounds, swamp, beaver):
    # At first a word of the long pair is split in three, with the empty word, and of the short one in two.
    lexicon = train_ibm1(TWO_PAIRS, rounds)
    assert chance(lexicon, "swamp", "marais") == approx(swamp)
    assert chance(lexicon, "beaver", "marais") == approx(beaver)
    assert chance(lexicon, "beaver", "castor") == approx(1 - beaver)


def test_ibm_model_1_counts_repeated_words():
    # Of each marais, beaver gets 2/4, so 1 in all; of the one castor, 1/2.
    lexicon = train_ibm1([("beaver beaver swamp", "marais marais"), ("beaver", "castor")], 1)
    assert chance(lexicon, "beaver", "marais") == approx(2 / 3)


def test_ibm_model_1_refuses_documents():
    with pytest.raises(DejaluError, match="needs sentences"):
        train_ibm1([("otter " * 300, "loutre " * 300)] * 2)


def test_alignment_similarity():
    # castor has 5/7 and loutre the penalty; the lengths are 6 and 13.
    method = AlignmentSimilarity(train_ibm1(TWO_PAIRS, 1), LengthModel(2, 1 / 6))
    assert figure(method, "beaver", "castor loutre") == approx(
        (5 / 7 - 0.1) / 2 * exp(-0.5), rel=1e-5
    )


def test_explicit_semantics():
    # The concept vectors are (1, 1, 0) and (0, 1, 1). With the strongest alone, a repeated word wins.
    assert figure(ExplicitSemantics(DICTIONARY[:3]), "beaver otter", "loutre saule") == approx(
        1 / 2
    )
    assert figure(
        ExplicitSemantics(DICTIONARY[:3], 1), "beaver otter otter", "loutre loutre saule"
    ) == approx(1)


def test_latent_semantics_joins_words_that_occur_together():
    method = LatentSemantics([("beaver otter", "castor loutre")] * 2 + [("willow", "saule")])
    # Along the two axes, otter is at (1/2, 0) and saule at (0, 1/√2).
    assert method.matrix(["otter"], ["castor", "saule"])[0] == approx([1, 0], abs=1e-6)
    castor, saule = (1 + log(4 / 3)) / 2, (1 + log(4 / 2)) / sqrt(2)
    assert figure(method, "otter", "castor saule") == approx(castor / sqrt(castor**2 + saule**2))


def test_word_by_word():
    translate = WordByWord([("swamp gas", "méthane"), ("swamp", "marais"), ("swamp", "marécage")])
    assert translate(["Swamp, Zog!", ""]) == ["marais Zog", ""]
    assert figure(TranslateAndCompare(translate), "swamp Zog", "le marais du castor") == approx(
        1 / 3
    )


def test_a_program_as_translator():
    program = Program(
        [sys.executable, "-c", "print(open(0).read().replace('otter', 'loutre'), end='')"]
    )
    assert program(["an\notter", "", "moss"]) == ["an loutre", "", "moss"]


def test_a_translator_that_drops_a_text():
    with pytest.raises(DejaluError, match="gave 1 texts for 2"):
        TranslateAndCompare(lambda texts: texts[:1]).matrix(["a", "b"], ["c"])


def test_fusion_is_a_logistic_of_its_members():
    fusion = Fusion(
        {"length": LengthModel(1, 1), "cognates": Cognateness()}, {"length": 2, "cognates": 3}, -4
    )
    assert figure(fusion, "nation", "nature") == approx(1 / (1 + exp(2)))


def test_fusion_weighs_members_on_pairs_that_they_never_saw():
    parallel, seen = sentences(200, 0), []

    def train(pairs):
        seen.extend(pairs)
        return {"useful": ConceptualThesaurus(DICTIONARY), "useless": Cognateness()}

    fusion = Fusion.fit(parallel, train)
    assert seen == parallel[40:]
    assert np.array_equal(fusion.matrix(*sides(sentences(5, 1))) > 0.5, np.eye(5))


def test_a_fused_figure_does_not_depend_on_the_other_candidates():
    fusion = catalogue.make("cl-fusion", RESOURCES)
    texts, others = sides(sentences(6, 1))
    assert figure(fusion, texts[0], others[1]) == approx(
        fusion.matrix(texts, others)[0, 1], rel=1e-4
    )


def test_margin():
    # The two highest of the rows have the means 7 and 5, and of the columns 5, 6 and 2.
    method = Margin(lambda texts, others: np.array([[8, 6, 0], [2, 6, 4]]), neighbours=2)
    assert method.matrix("ab", "cde").tolist() == [[2, -0.5, -4.5], [-3, 0.5, 0.5]]


def test_margins_of_a_long_list_are_taken_in_runs():
    sizes = []

    def same(texts, others):
        sizes.append(len(texts))
        return np.equal.outer(np.array(texts, int), np.array(others, int)).astype(np.float32)

    texts = list(map(str, range(2001)))
    assert Margin(same).paired(texts, texts).tolist() == [0.75] * 2001
    assert sizes == [1000, 1001]


def test_the_encoder_reads_a_long_text_to_its_end():
    opening = "The committee met on Monday and approved the budget for the new bridge. " * 12
    endings = "Otters eat fish in cold rivers.", "The piano was badly out of tune."
    french = [
        "Les loutres mangent des poissons dans les rivières froides.",
        "Le piano était très désaccordé.",
    ]
    encoder = EncoderCosine()
    assert encoder.matrix([opening + ending for ending in endings], french).argmax(
        axis=0
    ).tolist() == [0, 1]
    assert np.array_equal(encoder.matrix(endings, french) > 0.5, np.eye(2))


@pytest.mark.parametrize("name", catalogue.NAMES)
def test_every_method_keeps_to_the_protocol(name):
    method = catalogue.make(name, RESOURCES)
    texts, others = sides([*sentences(4, 1), ("", ""), ("the", "\udc80")])
    matrix = method.matrix(texts, others)
    assert np.isfinite(matrix).all()
    assert matrix.diagonal() == approx(method.paired(texts, others), abs=1e-5)
    if name != "cl-margin":  # whose zero means no likelier than the rivals
        assert matrix[4] == approx(0, abs=0.01) and figure(method, "", "") == approx(0, abs=0.01)
    assert method.matrix(texts[:2], others).shape == (2, 6) and method.matrix([], others).shape == (
        0,
        6,
    )
    with pytest.raises(DejaluError, match="cannot be paired"):
        method.paired(texts, others[:1])
