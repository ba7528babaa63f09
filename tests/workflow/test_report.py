import re
from html.parser import HTMLParser

import numpy as np
import pytest

from kmeans_gui.errors import FileError
from kmeans_gui.tables.reading import read_pasted, read_table, table_from_columns
from kmeans_gui.workflow.report.methods import methods
from kmeans_gui.workflow.report.page import write_report
from tests.workflow.results import noise, result_of, sample


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        self.size = path.stat().st_size
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture
def report(tmp_path):
    def report(result):
        write_report(result, tmp_path / "report.html")
        page = Page(tmp_path / "report.html")
        assert not [value for _, value in page.attributes if re.search(r"\b(nan|inf)\b", value)]
        return page

    return report


def test_the_report_tells_the_result_and_what_was_left_out(report):
    result = result_of(sample("penguins")).renamed(0, "Small")
    page = report(result)
    assert {"3 clusters in penguins.csv", "1 Small", "132", "Left out"} <= set(page.texts)
    assert page.texts.count("Small") == 2  # over the profiles, and over the classes
    for words in ("sex (11 missing)", "The clusters each hold 25.4% to 38.6% of the rows. They differ most"):
        assert any(words in text for text in page.texts)
    assert set(result.prepared.notes) | set(result.scores.descriptions) <= set(page.texts)
    assert page.tags.count("use") > 342


def test_the_report_needs_no_other_file_and_users_text_stays_text(report):
    bait = "</title></svg><script>x</script><img src=y>"
    columns = {bait: np.array([0.5, 2, 10, 12]), "b": np.array([1.5, 3, 1, 2]), f"{bait}2": [bait, "b"] * 2}
    result = result_of(
        table_from_columns(bait, columns), 2, {"features": (bait, "b"), "reference": f"{bait}2"}
    )
    page = report(result.renamed(0, bait))
    assert not {"script", "img", "link", "a"} & set(page.tags)
    assert all(value.startswith("#") for name, value in page.attributes if name in ("href", "src"))
    assert {bait, f"1 {bait}", f"2 clusters in {bait}"} <= set(page.texts)


@pytest.mark.parametrize(("n", "d", "k"), [(30_000, 3, 4), (600, 300, 200)])
def test_a_large_result_gives_a_small_report(report, n, d, k):
    columns = {
        f"x{index}": column for index, column in enumerate(np.random.default_rng(0).normal(size=(d, n)))
    }
    assert report(result_of(table_from_columns("big", columns), k, n_init=1, refine=False)).size < 600_000


@pytest.mark.parametrize(
    ("cells", "k"),
    [("q\n0\n2\n10\n12\n", 1), ("q\n0\n2\n10\n12\n", 4), ("a,b\n5,1e-12\n5,3e-12\n", 2), ("q\n7\n", 1)],
)
def test_the_smallest_results_can_be_drawn(report, cells, k):
    table = read_pasted(cells)
    page = report(result_of(table, k, {"features": tuple(column.name for column in table.columns)}))
    assert "Mean silhouette" not in page.texts
    assert ("aria-label", "Scatter plot of the clusters") in page.attributes


def test_the_report_never_replaces_the_source(tmp_path):
    (tmp_path / "t.html").write_text("q\n0\n2\n10\n12\n")
    with pytest.raises(FileError, match="input file"):
        write_report(result_of(read_table(tmp_path / "t.html"), 2), tmp_path / "t.html")


@pytest.mark.parametrize(
    ("choices", "present", "absent"),
    [
        ({}, ["342 observations", "standardised", "2 were excluded", "k-means++", "seed 0", "Hartigan"], []),
        ({"init": "round-robin", "seed": 5}, ["round-robin"], ["seed", "k-means++", "Hartigan", "times"]),
        ({"labels": "island"}, ["a given partition"], ["seed", "k-means++", "Hartigan"]),
        ({"init": "random", "n_init": 4, "refine": True}, ["4 times", "Hartigan"], ["k-means++"]),
        ({"init": "random", "n_init": 1, "max_iter": 2}, ["2 iterations without converging"], ["converged"]),
        ({"metric": "gaussian"}, ["log determinant", "The Euclidean solution was refined"], []),
        ({"metric": "gaussian", "init": "farthest", "refine": True}, ["Gonzalez"], ["Hartigan"]),
        ({"metric": "mahalanobis"}, ["of all observations", "by Mahalanobis distance"], ["Euclidean"]),
        (
            {
                "choose": {
                    "features": ("sex", "year"),
                    "reference": None,
                    "scale": "none",
                    "missing": "median",
                }
            },
            ["year was used in its original units", "variable sex was coded", "11 missing values"],
            ["excluded", "Rand"],
        ),
    ],
)
def test_the_methods_paragraph_is_true_to_the_settings(choices, present, absent):
    result = result_of(sample("penguins"), **choices)
    paragraph, references = methods(result, result.scores)
    assert [words for words in (*present, *absent) if words in paragraph] == present
    assert len(references) == len(re.findall(r", \d{4}\)", paragraph))


@pytest.mark.parametrize(
    ("choices", "present", "absent"),
    [
        ({"n_init": 1}, ["It was first run on a weighted sample", "momentum"], ["Hartigan", "compared"]),
        ({"n_init": 2}, ["Each start was first run", "nearly settled", "refined, on a"], ["reached it"]),
        ({"metric": "gaussian", "max_iter": 30}, ["Euclidean solution was refined, on a"], ["first run"]),
        ({"init": "random", "n_init": 1}, [], ["weighted sample", "momentum"]),
        ({"k": 2, "centers": ((0, 0), (1, 1)), "refine": True}, ["Hartigan"], ["weighted sample"]),
    ],
)
def test_the_methods_paragraph_owns_up_to_samples(choices, present, absent):
    result = result_of(noise(40_000), **{"k": 5, **choices})
    paragraph, _ = methods(result, result.scores)
    assert [words for words in (*present, *absent) if words in paragraph] == present
    assert "sampled observations" in paragraph


def test_the_methods_paragraph_tells_when_agreement_ended_the_starts():
    groups = np.random.default_rng(0).normal(size=3000) + np.arange(3000) % 3 * 50
    for n_init, is_told in (("auto", True), (5, False)):
        result = result_of(table_from_columns("clear", {"x": groups}), n_init=n_init)
        assert ("No further starts" in methods(result, result.scores)[0]) == is_told


def test_a_name_cannot_reverse_the_text_around_it(report):
    page = report(result_of(sample("iris")).renamed(0, "a\u202eb\x00"))
    assert "1 ab" in page.texts
