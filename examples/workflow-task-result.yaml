# Written by a pod's executor. This kind has no spec: the result is at the top level.
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTaskResult
metadata:
  name: report-1
progress: 1/1
outputs:
  exitCode: "0"
  artifacts:
    - name: report
      path: /tmp/report.txt
      s3:
        key: report/report.txt
