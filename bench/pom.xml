<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.fairing</groupId>
    <artifactId>fairing-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>fairing-bench</artifactId>
  <packaging>pom</packaging>
  <description>The benchmark that bin/bench runs: a harness, and a module for each server</description>

  <modules>
    <module>resources</module>
    <module>harness</module>
    <module>fairing</module>
    <module>netty</module>
    <module>jetty</module>
    <module>dropwizard</module>
    <module>bundle</module>
    <module>quarkus</module>
    <module>quarkus-deployed</module>
    <module>helidon</module>
    <module>vertx</module>
    <module>jersey</module>
    <module>resteasy</module>
    <module>cxf</module>
    <module>languages</module>
    <module>tokens</module>
    <module>spring</module>
  </modules>

  <properties>
    <quarkus.version>3.33.2</quarkus.version>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>
</project>
