"""The commands and code in the README, the tutorial and the API page run as written."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def run_command(line, folder):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    settings = {"cwd": folder, "env": environment, "text": True, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    if line.startswith("nlp-pheno review"):
        with subprocess.Popen(shlex.split(line), **settings) as server:
            has_address = any("http://127.0.0.1" in printed for printed in server.stdout)
            server.terminate()
        assert has_address
    else:
        result = subprocess.run(shlex.split(line), **settings)
        assert result.returncode == 0, f"{line}\n{result.stdout}"


@pytest.mark.parametrize(
    ("page", "made"),
    [
        ("README.md", "my-study/xfs/scores.csv"),
        ("docs/tutorial.md", "analysis/table1.html"),
        ("docs/api.md", "study/asthma/report.html"),
    ],
)
def test_commands(page, made, tmp_path):
    (tmp_path / "corpora").symlink_to(ROOT / "corpora")
    text = (ROOT / page).read_text(encoding="utf-8")
    for name, block in re.findall(r"Save this as `(.*?)`:\s+```yaml\n(.*?)```", text, re.DOTALL):
        (tmp_path / name).write_text(block, encoding="utf-8")
    for language, block in re.findall(r"```(sh|python)\n(.*?)```", text, re.DOTALL):
        for line in block.splitlines() if language == "sh" else [shlex.join([sys.executable, "-c", block])]:
            run_command(line, tmp_path)
    assert (tmp_path / made).exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
