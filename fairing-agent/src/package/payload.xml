<?xml version="1.0" encoding="UTF-8"?>
<!-- All of the agent but its entry. It is in a folder of its own, so that none of it joins a service's class path. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>payload</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>

  <fileSets>
    <fileSet>
      <directory>${project.build.outputDirectory}</directory>
      <outputDirectory>payload</outputDirectory>
      <includes>
        <include>dev/fairing/agent/*/**</include>
      </includes>
      <excludes>
        <exclude>dev/fairing/agent/*.class</exclude>
      </excludes>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <outputDirectory>payload</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>dev.fairing:*</include>
        <include>org.hdrhistogram:HdrHistogram</include>
        <include>com.fulcrumgenomics:jlibdeflate</include>
        <include>org.ow2.asm:asm</include>
      </includes>
      <unpack>true</unpack>
      <unpackOptions>
        <excludes>
          <exclude>META-INF/MANIFEST.MF</exclude>
          <exclude>META-INF/maven/dev.fairing/**</exclude>
          <exclude>module-info.class</exclude>
        </excludes>
      </unpackOptions>
    </dependencySet>
  </dependencySets>
</assembly>
