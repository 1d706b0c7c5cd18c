"""Every check's own examples, as they appear in its documentation."""

import pytest
from support import lint

from permlint.checks.registry import builtin_checks

CHECKS = builtin_checks()


@pytest.mark.parametrize("name", CHECKS)
def test_the_bad_example_is_reported(root, name):
    found = lint(root, CHECKS[name].bad, name)
    assert found
    assert all(finding["message"] and finding["help"] for finding in found)


@pytest.mark.parametrize("name", CHECKS)
def test_the_good_example_is_not(root, name):
    assert lint(root, CHECKS[name].good, name) == []


@pytest.mark.parametrize("name", CHECKS)
def test_a_check_yields_only_to_checks_that_exist(name):
    assert set(CHECKS[name].yields_to) <= set(CHECKS)
