<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" version="3.0.2" name="OrbitTest" time="0.033" tests="3" errors="1" skipped="0" failures="1">
  <properties>
  </properties>
  <testcase name="passes" classname="OrbitTest" time="0.085"/>
  <testcase name="errs" classname="OrbitTest" time="0.029">
    <error message="no pad" type="java.lang.IllegalStateException"><![CDATA[java.lang.IllegalStateException: no pad
	at OrbitTest.errs(OrbitTest.java:19)
]]></error>
    <rerunError message="no pad" type="java.lang.IllegalStateException">
      <stackTrace><![CDATA[java.lang.IllegalStateException: no pad
	at OrbitTest.errs(OrbitTest.java:19)
]]></stackTrace>
    </rerunError>
  </testcase>
  <testcase name="fails" classname="OrbitTest" time="0.016">
    <failure message="expected: &lt;400&gt; but was: &lt;180&gt;" type="org.opentest4j.AssertionFailedError"><![CDATA[org.opentest4j.AssertionFailedError: expected: <400> but was: <180>
	at org.junit.jupiter.api.AssertionFailureBuilder.build(AssertionFailureBuilder.java:158)
	at org.junit.jupiter.api.AssertionFailureBuilder.buildAndThrow(AssertionFailureBuilder.java:139)
	at org.junit.jupiter.api.AssertEquals.failNotEqual(AssertEquals.java:201)
	at org.junit.jupiter.api.AssertEquals.assertEquals(AssertEquals.java:152)
	at org.junit.jupiter.api.AssertEquals.assertEquals(AssertEquals.java:147)
	at org.junit.jupiter.api.Assertions.assertEquals(Assertions.java:558)
	at OrbitTest.fails(OrbitTest.java:14)
]]></failure>
    <rerunFailure message="expected: &lt;400&gt; but was: &lt;180&gt;" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: expected: <400> but was: <180>
	at org.junit.jupiter.api.AssertionFailureBuilder.build(AssertionFailureBuilder.java:158)
	at org.junit.jupiter.api.AssertionFailureBuilder.buildAndThrow(AssertionFailureBuilder.java:139)
	at org.junit.jupiter.api.AssertEquals.failNotEqual(AssertEquals.java:201)
	at org.junit.jupiter.api.AssertEquals.assertEquals(AssertEquals.java:152)
	at org.junit.jupiter.api.AssertEquals.assertEquals(AssertEquals.java:147)
	at org.junit.jupiter.api.Assertions.assertEquals(Assertions.java:558)
	at OrbitTest.fails(OrbitTest.java:14)
]]></stackTrace>
    </rerunFailure>
  </testcase>
  <testcase name="flaky" classname="OrbitTest" time="0.002">
    <flakyFailure message="expected: &lt;2&gt; but was: &lt;1&gt;" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: expected: <2> but was: <1>
	at org.junit.jupiter.api.AssertionFailureBuilder.build(AssertionFailureBuilder.java:158)
	at org.junit.jupiter.api.AssertionFailureBuilder.buildAndThrow(AssertionFailureBuilder.java:139)
	at org.junit.jupiter.api.AssertEquals.failNotEqual(AssertEquals.java:201)
	at org.junit.jupiter.api.AssertEquals.assertEquals(AssertEquals.java:152)
	at org.junit.jupiter.api.AssertEquals.assertEquals(AssertEquals.java:147)
	at org.junit.jupiter.api.Assertions.assertEquals(Assertions.java:558)
	at OrbitTest.flaky(OrbitTest.java:24)
]]></stackTrace>
    </flakyFailure>
  </testcase>
  <testcase name="skipped" classname="OrbitTest" time="0.0">
    <skipped message="needs 8 GPUs"/>
  </testcase>
</testsuite>