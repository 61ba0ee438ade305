# Written by the controller for a workflow's agent, which answers in the status subresource.
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTaskSet
metadata:
  name: plugin
spec:
  tasks:
    plugin-1:
      name: notify
      plugin:
        chat:
          channel: builds
    plugin-2:
      name: ping
      http:
        url: https://status.example.com/health
