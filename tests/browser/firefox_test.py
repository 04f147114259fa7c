"""The main paths of both pages, in Firefox."""
import unittest

import report_test
import tune_controls_test
import tune_test
import tune_work_test
from firefox import FirefoxPage


def in_firefox(suite, *names):
    """The suite with only those tests."""
    tests = [name for name in dir(suite) if name.startswith("test_")]
    kept = [next(test for test in tests if name in test) for name in names]
    left_out = {test: None for test in tests if test not in kept}
    return type(suite.__name__, (suite,), {"browser": FirefoxPage, **left_out})


Tune = in_firefox(tune_test.TuneTest, "a_new_look_by_mouse", "keys_mute_and_solo")
Work = in_firefox(tune_work_test.WorkTest, "typing_in_text", "only_a_true_conflict", "keys_are_clicked",
                  "one_key_at_most")
Controls = in_firefox(tune_controls_test.ControlsTest, "red_helmet", "arrows_go_along")
Report = in_firefox(report_test.ReportTest, "values_are_exact", "above_one_and_below_zero", "lower_exposure",
                    "smaller_of_two")

if __name__ == "__main__":
    unittest.main()
