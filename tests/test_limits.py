import subprocess
import sys

import pytest

from kmeans_gui import limits


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this cap")
def test_a_cap_on_the_process_is_honoured():
    script = (
        "import resource; resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29));"
        "from kmeans_gui import limits; limits.require_memory(2**29, 'Opening big.csv')"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "LimitError: Opening big.csv needs about 0.50 GB" in ran.stderr


@pytest.mark.parametrize(
    ("line", "folder", "cap", "use"),
    [
        ("0::/box/job", "box", "memory.max", "anon"),
        ("4:memory:/job", "memory", "memory.limit_in_bytes", "total_rss"),
    ],
)
def test_the_cap_of_a_container_is_honoured(tmp_path, monkeypatch, line, folder, cap, use):
    for group, limit in ((tmp_path / folder, "5000"), (tmp_path / folder / "job", "max")):
        group.mkdir()
        (group / cap).write_text(f"{limit}\n")
        (group / "memory.stat").write_text(f"file 3000\n{use} 1200\n")
    (tmp_path / "own").write_text(f"1:cpu:/\n{line}\n")
    monkeypatch.setattr(limits, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(limits, "_GROUPS", tmp_path)
    assert limits.available_memory() == 3800
