def test_the_examples_in_the_manual(run_manual):
    run_manual("python.md")
