"""Puts the server and its pure-Python libraries in vscode-extension/server, for `npm run package`."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUNDLE = ROOT / "vscode-extension" / "server"
#: Only wheels that suit every platform, and the oldest Python that the server runs on.
PURE = ["--only-binary=:all:", "--implementation=py", "--abi=none", "--platform=any", "--python-version=3.11"]


def install(requirements: list[str]) -> None:
    quietly = ["--quiet", "--disable-pip-version-check", "--no-warn-conflicts"]
    command = [sys.executable, "-m", "pip", "install", *quietly, "--no-compile", "--target", str(BUNDLE), *PURE]
    subprocess.run([*command, *requirements], check=True)
    shutil.rmtree(BUNDLE / "bin", ignore_errors=True)


def main() -> None:
    sys.path.insert(0, str(ROOT))
    from mlir_lsp.source.packages import NATIVE

    required = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    native = [requirement for requirement in required if requirement.startswith(tuple(NATIVE))]
    shutil.rmtree(BUNDLE, ignore_errors=True)
    install([requirement for requirement in required if requirement not in native])
    for folder in ("mlir_lsp", "grammars"):
        shutil.copytree(ROOT / folder, BUNDLE / folder, ignore=shutil.ignore_patterns("__pycache__"))
    (BUNDLE / "native-requirements.txt").write_text("\n".join(native) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
