resources:
  - server.yaml
