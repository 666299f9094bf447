<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.fairing</groupId>
    <artifactId>fairing-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <!--
    Copies of libraries, moved into packages below dev.fairing.shaded. A service can then have any version of the
    original beside them, and tracing agents do not mistake Fairing's sockets for the service's own. The originals are
    optional dependencies, so that no service inherits them.
  -->
  <artifactId>fairing-shaded</artifactId>
  <packaging>pom</packaging>

  <modules>
    <module>netty</module>
    <module>lettuce</module>
    <module>jetty</module>
  </modules>

  <properties>
    <api.skip>true</api.skip>
  </properties>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.2</version>
          <executions>
            <execution>
              <phase>generate-resources</phase>
              <goals>
                <goal>shade</goal>
              </goals>
            </execution>
          </executions>
          <configuration>
            <outputFile>${project.build.directory}/relocated.zip</outputFile>
            <createDependencyReducedPom>false</createDependencyReducedPom>
            <artifactSet>
              <excludes>
                <exclude>dev.fairing:*</exclude>
              </excludes>
            </artifactSet>
            <filters>
              <filter>
                <!-- The rest describes the originals, and would clash with theirs in a service's own shaded jar. -->
                <artifact>*:*</artifact>
                <includes>
                  <include>**/*.class</include>
                  <include>META-INF/native/*</include>
                  <include>META-INF/LICENSE</include>
                </includes>
                <excludes>
                  <exclude>META-INF/versions/**</exclude>
                  <exclude>module-info.class</exclude>
                </excludes>
              </filter>
            </filters>
            <relocations>
              <relocation>
                <pattern>io.netty</pattern>
                <shadedPattern>dev.fairing.shaded.io.netty</shadedPattern>
              </relocation>
              <!-- Netty derives the name of its native library from its package. -->
              <relocation>
                <pattern>^META-INF/native/libnetty</pattern>
                <shadedPattern>META-INF/native/libdev_fairing_shaded_netty</shadedPattern>
                <rawString>true</rawString>
              </relocation>
              <relocation>
                <pattern>io.lettuce</pattern>
                <shadedPattern>dev.fairing.shaded.io.lettuce</shadedPattern>
              </relocation>
              <relocation>
                <pattern>org.eclipse.jetty</pattern>
                <shadedPattern>dev.fairing.shaded.org.eclipse.jetty</shadedPattern>
              </relocation>
              <relocation>
                <pattern>reactor.</pattern>
                <shadedPattern>dev.fairing.shaded.reactor.</shadedPattern>
              </relocation>
              <relocation>
                <pattern>org.reactivestreams</pattern>
                <shadedPattern>dev.fairing.shaded.org.reactivestreams</shadedPattern>
              </relocation>
              <relocation>
                <pattern>redis.clients.authentication</pattern>
                <shadedPattern>dev.fairing.shaded.redis.clients.authentication</shadedPattern>
              </relocation>
              <relocation>
                <pattern>^META-INF/LICENSE$</pattern>
                <shadedPattern>META-INF/LICENSE-lettuce.txt</shadedPattern>
                <rawString>true</rawString>
              </relocation>
            </relocations>
          </configuration>
        </plugin>
        <plugin>
          <!-- The classes are unpacked, so that the other modules find them in a build that makes no jars. -->
          <artifactId>maven-antrun-plugin</artifactId>
          <version>3.2.0</version>
          <executions>
            <execution>
              <phase>process-resources</phase>
              <goals>
                <goal>run</goal>
              </goals>
            </execution>
          </executions>
          <configuration>
            <target>
              <unzip src="${project.build.directory}/relocated.zip" dest="${project.build.outputDirectory}"
                     overwrite="false"/>
            </target>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
