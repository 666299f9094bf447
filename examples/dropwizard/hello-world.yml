template: Hello, %s!
defaultName: Stranger

server:
  applicationConnectors:
    - type: fairing
      port: 8080
  adminConnectors:
    - type: http
      bindHost: 127.0.0.1
      port: 8081

# Standard output is left to the request log.
logging:
  appenders:
    - type: console
      target: stderr
