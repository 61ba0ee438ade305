# The smallest useful workflow. The server completes its name: use `kubectl create`.
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  generateName: hello-
spec:
  entrypoint: greet
  templates:
    - name: greet
      container:
        image: alpine:3.22
        command: [echo, hello]
