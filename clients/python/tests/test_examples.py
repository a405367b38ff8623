import sys

import readme


def test_the_readmes_example_is_short_and_prints_what_it_shows():
    readme.check_example(sys.executable)


def test_the_packages_own_example_runs():
    [(_, code)] = readme.blocks("clients/python/README.md")
    assert readme.run(sys.executable, code) == "ACCEPTED (0.25, 0.0, 0.0)\n"


def test_the_manuals_examples_run():
    blocks = readme.blocks("docs/python.md")
    first, second = (code for language, code in blocks if language == "python")
    [output] = (text for language, text in blocks if not language)
    assert readme.run(sys.executable, first) == output
    assert readme.run(sys.executable, second) == ""
