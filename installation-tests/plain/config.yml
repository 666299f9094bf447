server:
  applicationConnectors:
    - type: http
      port: 8080
