import pytest

import mlir_lsp
from mlir_lsp.project.gitignore import Gitignore


@pytest.mark.parametrize(
    ("text", "path", "verdict"),
    [
        ("build", "a/build/", True),
        ("build/", "build", None),
        ("/build", "a/build/", None),
        ("a/b", "x/a/b", None),
        ("a/*.td", "a/b/c.td", None),
        ("a/**/c.td", "a/c.td", True),
        ("**/b/*.td", "x/y/b/c.td", True),
        ("a/**", "a/", None),
        ("a/**", "a/b/c", True),
        ("*.td\n!kept.td", "kept.td", False),
        ("# a\n\n!\n/", "# a", None),
        ("\\#a\\*  ", "#a*", True),
        ("a\\*", "ab", None),
        ("a\\ ", "a ", True),
        ("[^a][[:digit:]]?", "b1x", True),
        ("[z-a]\n[", "b", None),
        ("[" * 500_000, "[", None),
        ("a/**/**/b", "a/b", True),
        ("*a" * 30 + "*b", "a" * 200, None),
        ("**/a/" * 30 + "b/*", "a/" * 200, None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_pattern_means_what_it_means_to_git(text, path, verdict):
    assert Gitignore(text).verdict(path.removesuffix("/").split("/"), path.endswith("/")) is verdict


def test_a_file_too_large_to_apply_is_named(tmp_path, caplog):
    (tmp_path / "mlir-lsp.toml").touch()
    (tmp_path / ".gitignore").write_text("build\n" * 200_000)
    (path := tmp_path / "a.mlir").write_text('"my.op"() : () -> ()')
    mlir_lsp.check(path)
    assert ".gitignore is not applied: the file is over 1 MB" in caplog.text
