"""Cost tables in files, as people keep them."""

from cases import assert_case_holds, cases_of


@cases_of("cost_tables")
def test_a_sample_file(case):
    assert_case_holds(case)
