# The harness checks replies on the first port, and measures on the second.
server:
  applicationConnectors:
    - type: http
      bindHost: 127.0.0.1
      port: 0
    - type: https
      bindHost: 127.0.0.1
      port: 0
      keyStorePath: set-by-the-harness.p12
      keyStorePassword: changeit
  adminConnectors:
    - type: http
      bindHost: 127.0.0.1
      port: 0
  requestLog:
    appenders:
      - type: console
        layout:
          type: access-json
