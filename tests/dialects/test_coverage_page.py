import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_page_is_current():
    # In a process of its own, as the tool runs: other tests register hooks.
    script = "import runpy; print(runpy.run_path('tools/generate_coverage.py')['page'](), end='')"
    fresh = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert (ROOT / "docs" / "dialects.md").read_text(encoding="utf-8") == fresh, "run tools/generate_coverage.py"
