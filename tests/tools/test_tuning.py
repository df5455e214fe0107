"""The tools that tune the searches can tell a bad change."""

from click.testing import CliRunner

from tools import tune_search, tune_tree


def test_the_sequential_test_rejects_parameters_that_prune_nearly_everything():
    done = CliRunner().invoke(tune_search.main, ["sprt", "lmr_base=9000", "--nodes", "300", "--elo", "100"])
    assert done.output.startswith("lmr_base=9000: H0")


def test_a_tree_that_tries_only_one_move_loses():
    done = CliRunner().invoke(tune_tree.main, ["cpuct=0,fpu_reduction=9", "--games", "40", "--nodes", "200"])
    assert float(done.output.split()[3].rstrip("%,")) < 30
