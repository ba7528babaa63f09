import pytest

from kmeans_gui.workflow.wording import ending, number, start_outcome
from tests.workflow.results import noise, result_of


@pytest.mark.parametrize(
    ("value", "text"),
    [(5.00612, "5.006"), (1971.4, "1971"), (52247.3, "52,247"), (-0.0, "0"), (1.2e-9, "1.2e-09")],
)
def test_numbers_read_as_a_person_writes_them(value, text):
    assert number(value) == text


def test_a_large_fit_tells_of_its_sample_and_of_the_starts_that_it_set_aside():
    result = result_of(noise(40_000), 5, n_init=4)
    outcomes = [start_outcome(start, result.recipe.settings) for start in result.fit.starts]
    assert "following a search on a sample" in ending(result)
    assert outcomes[result.fit.best] == f"Converged in {result.fit.n_iter} iterations on all rows"
    assert any(text.startswith("Set aside") for text in outcomes)
    assert not any("tolerance" in text for text in outcomes)
