import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldwright.evaluation.bootstrap import change_interval, interval
from fieldwright.evaluation.calibration import accepted_at, auroc, calibration_error, calibration_gap, coverage_curve
from fieldwright.evaluation.classic import classic_f1
from fieldwright.evaluation.matching import f1, judge, same


@pytest.mark.parametrize(
    ("predicted", "expected", "agree"),
    [
        ("ALDER & SON, LTD.", "Alder and Son Ltd", True),
        ("ﬁve", "Five", True),
        ("C", "C++", False),
        ("1.5", "15", False),
        (10.004, 10, True),
        (10.006, 10, False),
        ("10", 10, False),
        (10, "10", True),
        (1, True, False),
        (None, None, False),
    ],
)
def test_same(predicted, expected, agree):
    assert same(predicted, expected) is agree


def test_a_wrong_value_counts_twice_and_an_unlabelled_one_not_at_all():
    expected = {"right": 1, "wrong": 2, "missed": 3, "invented": None, "absent": None}
    verdicts = judge(expected, {"right": 1, "wrong": 9, "missed": "", "invented": 9, "unlabelled": 9})
    assert [verdict.path for verdict in verdicts] == ["right", "wrong", "missed", "invented"]
    assert f1(verdicts) == pytest.approx(2 / 6)


def test_rows_pair_up_by_likeness():
    labels = [{"name": "nut", "total": 1}, {"name": "bolt", "total": 2}, {"name": "pin", "total": 3}]
    rows = [{"name": "bolt", "total": 9}, {"name": "nut", "total": 1}, {"name": "fee", "total": None, "note": "x"}]
    verdicts = judge({"rows": labels}, {"rows": rows})
    assert all(verdict.in_table for verdict in verdicts)
    assert [(verdict.path, verdict.predicted, verdict.expected) for verdict in verdicts if not verdict.right] == [
        ("rows[0].total", 9, 2),
        ("rows[2].name", "fee", None),
        ("rows[].name", None, "pin"),
        ("rows[].total", None, 3),
    ]


def test_an_empty_list_in_a_row_is_like_an_empty_string():
    assert f1(judge({"rows": [{"tags": [], "total": 1}]}, {"rows": [{"tags": "", "total": 1}]})) == 1


@pytest.mark.parametrize(
    ("expected", "data", "score"),
    [
        ({"a": " Acme ", "b": 10}, {"a": "ACME", "b": "10.009", "confidence": 0.5, "validation_errors": [1]}, 1),
        ({"a": "Acme Ltd", "b": 10}, {"a": "Acme Ltd.", "b": 10}, 2 / 3),
        ({"a": 1, "b": None}, {"a": 1, "b": 2, "c": 3, "d": None, "e": []}, 1 / 2),
        ({"a": 1}, {"a": "one"}, 0),
        ({"a": None}, {"a": None}, 1),
    ],
)
def test_classic_f1(expected, data, score):
    assert classic_f1(expected, data) == pytest.approx(score)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.tuples(st.sampled_from([0.1, 0.5, 0.55, 1.0]), st.booleans())))
def test_auroc_is_the_share_of_pairs_in_order(scored):
    wins = [(a > b) + (a == b) / 2 for a, right in scored if right for b, also in scored if not also]
    assert auroc(scored) == (pytest.approx(sum(wins) / len(wins)) if wins else None)


def test_calibration_error_weighs_bins_by_their_values():
    assert calibration_error([(1.0, True), (0.9, True), (0.9, False), (0.2, False)]) == pytest.approx((0.8 + 0.2) / 4)


def test_a_threshold_cannot_split_a_tie():
    scored = [(0.9, True), (0.7, True), (0.7, False), (0.1, False)]
    assert [(cut.threshold, cut.coverage) for cut in coverage_curve(scored)] == [(0.9, 0.25), (0.7, 0.75), (0.1, 1)]
    assert accepted_at(scored, 0.98) == 0.25


def test_the_gap_needs_records_on_both_sides():
    assert calibration_gap([(0.8, 1.0), (0.9, 0.8), (0.79, 0.5)]) == pytest.approx(0.4)
    assert calibration_gap([(0.8, 1.0), (0.9, 0.8)]) is None


def test_intervals_hold_the_truth_as_often_as_they_say_when_errors_go_together():
    chance = random.Random(0)
    intervals = [interval([(10 * (chance.random() < 0.7), 10) for _ in range(80)]) for _ in range(300)]
    assert 0.92 <= sum(low <= 0.7 <= high for low, high in intervals) / 300 <= 0.98
    assert interval([(1, 2), (0, 0)]) is None


def test_a_change_is_resampled_in_pairs():
    assert change_interval([(0, 10), (8, 10)] * 5, [(1, 10), (9, 10)] * 5) == pytest.approx((0.1, 0.1))
