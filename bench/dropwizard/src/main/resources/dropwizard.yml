# Only the addresses differ from the defaults.
server:
  applicationConnectors:
    - type: http
      bindHost: 127.0.0.1
      port: 0
  adminConnectors:
    - type: http
      bindHost: 127.0.0.1
      port: 0
