# The API server enforces these by itself, also while the operator is down.
resources:
- metadata.yaml
- require-queue.yaml
- submitter.yaml
