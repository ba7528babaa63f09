import pytest

from kmeans_gui.core.jit import bare_kernel


def double(number):
    return 2 * number


def was_loaded():
    """Run the kernel as a new process would, and say whether it came from the cache."""
    kernel = bare_kernel(double)
    assert kernel(21) == 42
    return bool(kernel.stats.cache_hits)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "kernels"))
    return tmp_path / "kernels"


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:900] + b"\xcc" * 64 + data[964:]]
)
def test_a_damaged_file_is_compiled_again_and_replaced(folder, damage):
    assert [was_loaded(), was_loaded()] == [False, True]
    (path,) = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert [was_loaded(), was_loaded()] == [False, True]


def test_kernels_run_where_no_cache_can_be_written(folder):
    folder.write_text("a file in the way")
    assert [was_loaded(), was_loaded()] == [False, False]
