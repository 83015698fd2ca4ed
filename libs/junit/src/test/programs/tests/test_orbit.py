import pytest


def check(height):
    assert height > 400, "too low: é <&>"


@pytest.fixture
def pad():
    raise RuntimeError("no pad")


def test_passes():
    print("lift-off")


def test_fails():
    check(180)


def test_errs(pad):
    pass


@pytest.mark.skip(reason="needs 8 GPUs")
def test_skipped():
    pass


@pytest.mark.xfail(reason="known")
def test_expected_failure():
    assert False
