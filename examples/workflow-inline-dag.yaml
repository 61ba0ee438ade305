# The package task nests inline templates three levels deep. The innermost must be stored whole.
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: inline-dag
spec:
  entrypoint: release
  templates:
    - name: release
      dag:
        failFast: false
        tasks:
          - name: compile
            inline:
              container:
                image: golang:1.26
                command: [go, version]
          - name: package
            depends: compile.Succeeded
            inline:
              steps:
                - - name: platforms
                    inline:
                      dag:
                        tasks:
                          - name: linux
                            inline:
                              container:
                                image: alpine:3.22
                                command: [sh, -c, 'echo "packing for $TARGET"']
                                env:
                                  - name: TARGET
                                    value: linux/arm64
          - name: announce
            depends: package
            inline:
              container:
                image: alpine:3.22
                command: [echo, released]
