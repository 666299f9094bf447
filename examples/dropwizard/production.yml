# The same service as it would be deployed: behind a servlet filter, and with a request log in JSON.
template: Hello, %s!
defaultName: Stranger
requestIds: true

server:
  applicationConnectors:
    - type: fairing
      port: 8080
  adminConnectors:
    - type: http
      bindHost: 127.0.0.1
      port: 8081
  requestLog:
    appenders:
      - type: console
        layout:
          type: access-json
          timestampFormat: ISO_INSTANT
          responseHeaders: [X-Request-Id]
          additionalFields: {service: hello-world}

# Standard output is left to the request log.
logging:
  appenders:
    - type: console
      target: stderr
