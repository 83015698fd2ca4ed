<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="2" failures="1" skipped="2" tests="6" time="0.037" timestamp="2027-01-04T14:12:23.692575" hostname="node1"><testcase classname="" name="tests.test_broken" time="0.000"><error message="collection failure">ImportError while importing test module '/ci/rocket/tests/test_broken.py'.
Hint: make sure your test modules/packages have valid Python names.
Traceback:
/usr/lib/python3.11/importlib/__init__.py:126: in import_module
    return _bootstrap._gcd_import(name[level:], package, level)
tests/test_broken.py:1: in &lt;module&gt;
    import no_such_module
E   ModuleNotFoundError: No module named 'no_such_module'</error></testcase><testcase classname="tests.test_orbit" name="test_passes" time="0.000" /><testcase classname="tests.test_orbit" name="test_fails" time="0.000"><failure message="AssertionError: too low: é &lt;&amp;&gt;&#10;assert 180 &gt; 400">def test_fails():
&gt;       check(180)

tests/test_orbit.py:18: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

height = 180

    def check(height):
&gt;       assert height &gt; 400, "too low: é &lt;&amp;&gt;"
E       AssertionError: too low: é &lt;&amp;&gt;
E       assert 180 &gt; 400

tests/test_orbit.py:5: AssertionError</failure></testcase><testcase classname="tests.test_orbit" name="test_errs" time="0.000"><error message="failed on setup with &quot;RuntimeError: no pad&quot;">@pytest.fixture
    def pad():
&gt;       raise RuntimeError("no pad")
E       RuntimeError: no pad

tests/test_orbit.py:10: RuntimeError</error></testcase><testcase classname="tests.test_orbit" name="test_skipped" time="0.000"><skipped type="pytest.skip" message="needs 8 GPUs">/ci/rocket/tests/test_orbit.py:25: needs 8 GPUs</skipped></testcase><testcase classname="tests.test_orbit" name="test_expected_failure" time="0.000"><skipped type="pytest.xfail" message="known" /></testcase></testsuite></testsuites>