# Written by the controller for the pod that deletes artifacts, which answers in the status subresource.
apiVersion: argoproj.io/v1alpha1
kind: WorkflowArtifactGCTask
metadata:
  name: report-cleanup
spec:
  artifactsByNode:
    report-1:
      archiveLocation:
        s3:
          endpoint: storage.example.com
          bucket: reports
      artifacts:
        report:
          name: report
          s3:
            key: report/report.txt
