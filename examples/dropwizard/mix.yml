# Requests for bin/fairing trial, verify and load.
values:
  n: 1..1000
requests:
  - name: stranger
    path: /hello-world
    contains: Stranger
  - name: by name
    path: /hello-world?name=user${n}
    weight: 4
