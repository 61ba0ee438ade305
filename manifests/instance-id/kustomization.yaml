# Refuses a Workflow that no controller would pick up. docs/instance-id.md shows how to set the ids.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - policy.yaml
  - binding.yaml
