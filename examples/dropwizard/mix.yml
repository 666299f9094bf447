# Requests for bin/fairing trial, verify and load.
values:
  guest: guests.csv
requests:
  - name: by name
    path: /hello-world?name=${guest.name}
    weight: 4
  - name: stranger
    path: /hello-world
    contains: Stranger
