server:
  applicationConnectors:
    - type: http
      bindHost: 127.0.0.1
      port: 0
  adminConnectors:
    - type: http
      bindHost: 127.0.0.1
      port: 0
  requestLog:
    appenders:
      - type: console
        queueSize: 65536 # 256 by default
