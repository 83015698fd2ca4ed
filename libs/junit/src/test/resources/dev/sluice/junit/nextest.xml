<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nextest-run" tests="3" failures="1" errors="0" uuid="f6eebdce-8ac3-4c9f-a297-edfe9add916b" timestamp="2027-01-04T14:12:27.622+00:00" time="0.029">
    <testsuite name="rocket" tests="3" disabled="0" errors="0" failures="1">
        <testcase name="flaky" classname="rocket" timestamp="2027-01-04T14:12:27.635+00:00" time="0.009">
            <flakyFailure timestamp="2027-01-04T14:12:27.622+00:00" time="0.009" message="thread &apos;flaky&apos; (6296) panicked at orbit.rs:11:5" type="test failure with exit code 101">thread &apos;flaky&apos; (6296) panicked at orbit.rs:11:5:
assertion failed: std::fs::File::create_new(&quot;tried&quot;).is_err()
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test flaky ... FAILED

failures:

failures:
    flaky

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 2 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;flaky&apos; (6296) panicked at orbit.rs:11:5:
assertion failed: std::fs::File::create_new(&quot;tried&quot;).is_err()
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </flakyFailure>
        </testcase>
        <testcase name="fails" classname="rocket" timestamp="2027-01-04T14:12:27.626+00:00" time="0.007">
            <failure message="thread &apos;fails&apos; (6297) panicked at orbit.rs:6:5" type="test failure with exit code 101">thread &apos;fails&apos; (6297) panicked at orbit.rs:6:5:
assertion `left == right` failed
  left: 400
 right: 180
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <rerunFailure timestamp="2027-01-04T14:12:27.638+00:00" time="0.009" message="thread &apos;fails&apos; (6302) panicked at orbit.rs:6:5" type="test failure with exit code 101">thread &apos;fails&apos; (6302) panicked at orbit.rs:6:5:
assertion `left == right` failed
  left: 400
 right: 180
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test fails ... FAILED

failures:

failures:
    fails

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 2 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;fails&apos; (6302) panicked at orbit.rs:6:5:
assertion `left == right` failed
  left: 400
 right: 180
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test fails ... FAILED

failures:

failures:
    fails

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 2 filtered out; finished in 0.00s

</system-out>
            <system-err>
thread &apos;fails&apos; (6297) panicked at orbit.rs:6:5:
assertion `left == right` failed
  left: 400
 right: 180
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
        <testcase name="passes" classname="rocket" timestamp="2027-01-04T14:12:27.644+00:00" time="0.006">
        </testcase>
    </testsuite>
</testsuites>
