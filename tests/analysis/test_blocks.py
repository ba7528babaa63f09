import numpy as np
from threadpoolctl import ThreadpoolController

from kmeans_gui.analysis import blocks
from kmeans_gui.core import pool


def test_sums_are_identical_on_any_number_of_threads(monkeypatch):
    values = np.random.default_rng(0).random((10_001, 3))
    sums = set()
    for cores in (1, 2, 8):
        monkeypatch.setattr(pool, "CORES", cores)
        total = blocks.sum_blocks(lambda rows: values[rows].sum(axis=0), len(values), 100)
        np.testing.assert_allclose(total, values.sum(axis=0))
        sums.add(total.tobytes())
    assert len(sums) == 1


def test_blas_gets_its_threads_back_when_the_last_of_overlapping_jobs_ends():
    blas = ThreadpoolController().select(user_api="blas")

    def threads():
        return min((library["num_threads"] for library in blas.info()), default=None)

    with blas.limit(limits=2):
        before = threads()
        first, second = blocks.one_blas_thread(), blocks.one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        during = threads()
        second.__exit__(None, None, None)
        assert (during, threads()) == (before and 1, before)
