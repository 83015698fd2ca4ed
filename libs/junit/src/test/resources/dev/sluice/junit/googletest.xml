<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="5" failures="1" disabled="1" errors="0" time="0" timestamp="2027-01-04T14:12:25.644" name="AllTests">
  <testsuite name="Orbit" tests="4" failures="1" disabled="1" skipped="1" errors="0" time="0" timestamp="2027-01-04T14:12:25.644">
    <testcase name="Passes" file="/ci/rocket/orbit_test.cc" line="3" status="run" result="completed" time="0" timestamp="2027-01-04T14:12:25.644" classname="Orbit" />
    <testcase name="Fails" file="/ci/rocket/orbit_test.cc" line="5" status="run" result="completed" time="0" timestamp="2027-01-04T14:12:25.644" classname="Orbit">
      <failure message="/ci/rocket/orbit_test.cc:6&#x0A;Expected equality of these values:&#x0A;  400&#x0A;  180" type=""><![CDATA[/ci/rocket/orbit_test.cc:6
Expected equality of these values:
  400
  180]]></failure>
      <failure message="/ci/rocket/orbit_test.cc:7&#x0A;Value of: false&#x0A;  Actual: false&#x0A;Expected: true&#x0A;and again" type=""><![CDATA[/ci/rocket/orbit_test.cc:7
Value of: false
  Actual: false
Expected: true
and again]]></failure>
    </testcase>
    <testcase name="Skipped" file="/ci/rocket/orbit_test.cc" line="10" status="run" result="skipped" time="0" timestamp="2027-01-04T14:12:25.644" classname="Orbit">
      <skipped message="/ci/rocket/orbit_test.cc:10&#x0A;needs 8 GPUs"><![CDATA[/ci/rocket/orbit_test.cc:10
needs 8 GPUs]]></skipped>
    </testcase>
    <testcase name="DISABLED_Later" file="/ci/rocket/orbit_test.cc" line="12" status="notrun" result="suppressed" time="0" timestamp="1970-01-01T00:00:00.000" classname="Orbit" />
  </testsuite>
  <testsuite name="Pad" tests="1" failures="0" disabled="0" skipped="1" errors="0" time="0" timestamp="2027-01-04T14:12:25.644">
    <testcase name="Holds" file="/ci/rocket/orbit_test.cc" line="18" status="run" result="skipped" time="0" timestamp="1970-01-01T00:00:00.000" classname="Pad">
      <skipped message="/ci/rocket/orbit_test.cc:18&#x0A;"><![CDATA[/ci/rocket/orbit_test.cc:18
]]></skipped>
    </testcase>
  </testsuite>
</testsuites>
