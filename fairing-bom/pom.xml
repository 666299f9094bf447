<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, so that importing it changes no other version in a service. -->
  <groupId>dev.fairing</groupId>
  <artifactId>fairing-bom</artifactId>
  <version>0.3.0</version>
  <packaging>pom</packaging>
  <description>The versions of Fairing's libraries</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.fairing</groupId>
        <artifactId>fairing-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fairing</groupId>
        <artifactId>fairing-netty</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fairing</groupId>
        <artifactId>fairing-standalone</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fairing</groupId>
        <artifactId>fairing-agent</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fairing</groupId>
        <artifactId>fairing-dropwizard</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fairing</groupId>
        <artifactId>fairing-content</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fairing</groupId>
        <artifactId>fairing-cache</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fairing</groupId>
        <artifactId>fairing-assets</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fairing</groupId>
        <artifactId>fairing-views</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fairing</groupId>
        <artifactId>fairing-tokens</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <!-- So that "mvn spotless:apply" finds it in every module. -->
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>
</project>
