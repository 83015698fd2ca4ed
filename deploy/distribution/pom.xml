<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sluice</groupId>
    <artifactId>sluice</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>sluice-distribution</artifactId>
  <description>The package, and its archive</description>

  <properties>
    <sluice.archive.skip>false</sluice.archive.skip>
  </properties>

  <!-- These order the build. Being provided, they stay off the class path of the tests that run the package. -->
  <dependencies>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>sluice-cli</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>sluice-admission</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>sluice-provisioner</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>sluice-scheduler</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>sluice-reporter</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>bash</executable>
              <arguments>
                <argument>src/main/sh/assemble.sh</argument>
                <argument>${maven.multiModuleProjectDirectory}</argument>
                <argument>${project.build.directory}/sluice</argument>
              </arguments>
            </configuration>
          </execution>
          <execution>
            <id>archive</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <skip>${sluice.archive.skip}</skip>
              <executable>bash</executable>
              <arguments>
                <argument>src/main/sh/archive.sh</argument>
                <argument>${maven.multiModuleProjectDirectory}</argument>
                <argument>${project.build.directory}/sluice</argument>
                <argument>${project.build.directory}/sluice-${project.version}.tar.gz</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
