<!-- Libraries that bring Netty 4.1. bin/check-install adds them to both projects, before Fairing and after it. -->
<dependency>
  <groupId>org.apache.cassandra</groupId>
  <artifactId>java-driver-core</artifactId>
  <version>4.19.4</version>
</dependency>
<dependency>
  <groupId>software.amazon.awssdk</groupId>
  <artifactId>s3</artifactId>
  <version>2.59.7</version>
</dependency>
