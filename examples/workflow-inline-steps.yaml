# Steps are a list of lists. These write their templates in place and loop over mixed JSON values.
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: inline-steps
spec:
  entrypoint: main
  templates:
    - name: main
      steps:
        - - name: print-item
            withItems:
              - plain text
              - 42
              - 2.5
              - false
              - [a, b]
              - {region: north, replicas: 3}
            arguments:
              parameters:
                - name: item
                  value: "{{item}}"
            inline:
              inputs:
                parameters:
                  - name: item
              container:
                image: alpine:3.22
                command: [echo, "{{inputs.parameters.item}}"]
          - name: count
            withSequence:
              count: 3
            continueOn:
              failed: true
            inline:
              container:
                image: alpine:3.22
                command: [date]
        - - name: pause
            inline:
              suspend:
                duration: 5s
