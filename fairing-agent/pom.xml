<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.fairing</groupId>
    <artifactId>fairing-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>fairing-agent</artifactId>
  <description>A Java agent that runs an unchanged Dropwizard 5 service on Fairing</description>

  <properties>
    <api.skip>true</api.skip>
    <!-- What becomes the jar. -->
    <staged>${project.build.directory}/staged</staged>
  </properties>

  <!-- The jar holds what it needs, so no project inherits these. -->
  <dependencies>
    <dependency>
      <groupId>dev.fairing</groupId>
      <artifactId>fairing-dropwizard</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>9.8</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.fairing</groupId>
      <artifactId>fairing-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.dropwizard</groupId>
      <artifactId>dropwizard-testing</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <!-- The jar is made before the tests, which start services with it. -->
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.8.0</version>
        <executions>
          <execution>
            <phase>compile</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>src/package/payload.xml</descriptor>
              </descriptors>
              <finalName>staged</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <skipAssembly>false</skipAssembly>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <!-- JAVA_TOOL_OPTIONS gives the agent to every JVM of a machine, and an old one must still start. -->
            <id>entry-for-old-jvms</id>
            <phase>process-classes</phase>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <release>8</release>
              <proc>none</proc>
              <showWarnings>false</showWarnings>
              <failOnWarning>false</failOnWarning>
              <useIncrementalCompilation>false</useIncrementalCompilation>
              <outputDirectory>${staged}</outputDirectory>
              <includes>
                <include>dev/fairing/agent/FairingAgent.java</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <phase>generate-test-sources</phase>
            <configuration>
              <classesDirectory>${staged}</classesDirectory>
              <archive>
                <manifest>
                  <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
                </manifest>
                <manifestEntries>
                  <Premain-Class>dev.fairing.agent.FairingAgent</Premain-Class>
                </manifestEntries>
              </archive>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <agent>${project.build.directory}/${project.build.finalName}.jar</agent>
            <openTelemetry>${project.basedir}/../fairing-dropwizard/target/agents/opentelemetry.jar</openTelemetry>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
