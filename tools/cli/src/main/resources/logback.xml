<configuration>
  <!-- Standard output is for reports and the access log. -->
  <appender name="errors" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="dev.fairing" level="INFO"/>
  <logger name="dev.fairing.shaded" level="WARN"/>
  <!-- OSHI warns of every sensor that a machine lacks, and the clients of every attempt in an outage that Fairing logs once. -->
  <logger name="oshi" level="OFF"/>
  <logger name="org.apache.kafka" level="OFF"/>
  <logger name="dev.fairing.shaded.io.lettuce" level="OFF"/>
  <logger name="com.datastax" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="errors"/>
  </root>
</configuration>
