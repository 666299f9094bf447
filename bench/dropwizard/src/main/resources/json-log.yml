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
        layout:
          type: access-json
