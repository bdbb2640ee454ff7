"""The commands and code in the README, the tutorial and the API page run as written."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.extracts import command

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


def run_here(line, folder):
    """In this process, which has the libraries loaded."""
    program, *arguments = shlex.split(line)
    if program != "nlp-pheno" or arguments[0] == "review":
        run_command(line, folder)
    else:
        result = command(*arguments)
        assert result.exit_code == 0, f"{line}\n{result.output}"


@pytest.mark.parametrize(
    ("page", "made", "run"),
    [
        ("README.md", "my-study/xfs/scores.csv", run_command),
        ("docs/tutorial.md", "analysis/table1.html", run_here),
        ("docs/api.md", "study/asthma/report.html", run_here),
    ],
)
def test_commands(page, made, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpora").symlink_to(ROOT / "corpora")
    text = (ROOT / page).read_text(encoding="utf-8")
    for name, block in re.findall(r"Save this as `(.*?)`:\s+```yaml\n(.*?)```", text, re.DOTALL):
        (tmp_path / name).write_text(block, encoding="utf-8")
    for language, block in re.findall(r"```(sh|python)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(block, {"__name__": "__main__"})
        for line in block.splitlines() if language == "sh" else []:
            run(line, tmp_path)
    assert (tmp_path / made).exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
