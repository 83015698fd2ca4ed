<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="(empty)"
	tests="6"
	failures="2"
	disabled="1"
	skipped="2"
	hostname="node1"
	time="1"
	timestamp="2027-01-04T14:12:25"
	>
	<testcase name="passes" classname="passes" time="0.00167688" status="run">
		<system-out></system-out>
	</testcase>
	<testcase name="fails" classname="fails" time="0.00254067" status="fail">
		<failure message=""/>
		<system-out>Running main() from ./googletest/src/gtest_main.cc
Note: Google Test filter = Orbit.Fails
[==========] Running 1 test from 1 test suite.
[----------] Global test environment set-up.
[----------] 1 test from Orbit
[ RUN      ] Orbit.Fails
/ci/rocket/orbit_test.cc:6: Failure
Expected equality of these values:
  400
  180
/ci/rocket/orbit_test.cc:7: Failure
Value of: false
  Actual: false
Expected: true
and again
[  FAILED  ] Orbit.Fails (0 ms)
[----------] 1 test from Orbit (0 ms total)

[----------] Global test environment tear-down
[==========] 1 test from 1 test suite ran. (0 ms total)
[  PASSED  ] 0 tests.
[  FAILED  ] 1 test, listed below:
[  FAILED  ] Orbit.Fails

 1 FAILED TEST
</system-out>
	</testcase>
	<testcase name="skipped" classname="skipped" time="0.00120869" status="notrun">
		<skipped message="SKIP_RETURN_CODE=77"/>
		<system-out></system-out>
	</testcase>
	<testcase name="disabled" classname="disabled" time="0" status="disabled">
		<system-out>Disabled</system-out>
	</testcase>
	<testcase name="unbuilt" classname="unbuilt" time="0" status="notrun">
		<skipped message="Unable to find executable"/>
		<system-out>Unable to find executable: no-such-program</system-out>
	</testcase>
	<testcase name="hangs" classname="hangs" time="1.00253" status="fail">
		<failure message=""/>
		<system-out></system-out>
	</testcase>
</testsuite>
