apiVersion: cache.example.com/v1
kind: Cache
metadata: {name: sample}
spec:
  size: 3
  resources:
    limits: {memory: 1Gi}
