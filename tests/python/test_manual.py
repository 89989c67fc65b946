import doctest
from pathlib import Path


def test_the_examples_in_the_manual(tmp_path, monkeypatch):
    text = (Path(__file__).parents[2] / "docs/python.md").read_text().replace("```", "")
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    results = doctest.DocTestRunner().run(examples)
    assert results.attempted > 0
    assert results.failed == 0
