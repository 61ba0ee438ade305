# A script with artifacts, and with settings from a ConfigMap and Secrets.
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: report
spec:
  entrypoint: summarize
  serviceAccountName: reporter
  imagePullSecrets:
    - name: pull-credentials
  arguments:
    parameters:
      - name: title
        valueFrom:
          configMapKeyRef:
            name: report-settings
            key: title
  synchronization:
    semaphores:
      - configMapKeyRef:
          name: report-settings
          key: concurrency
  podGC:
    strategy: OnPodSuccess
  ttlStrategy:
    secondsAfterSuccess: 0
    secondsAfterFailure: 86400
  templates:
    - name: summarize
      timeout: 10m
      inputs:
        parameters:
          - name: title
        artifacts:
          - name: readings
            path: /data/readings.txt
            mode: 292
            raw:
              data: "3 5 8"
      script:
        image: python:3.13-alpine
        command: [python]
        env:
          - name: TITLE
            value: "{{inputs.parameters.title}}"
          - name: SIGNING_KEY
            valueFrom:
              secretKeyRef:
                name: report-credentials
                key: signing-key
        source: |
          import hmac, os, pathlib

          total = sum(map(int, pathlib.Path("/data/readings.txt").read_text().split()))
          line = f"{os.environ['TITLE']}: {total}"
          signature = hmac.digest(os.environ["SIGNING_KEY"].encode(), line.encode(), "sha256")
          pathlib.Path("/tmp/report.txt").write_text(f"{line}\n{signature.hex()}\n")
      outputs:
        artifacts:
          - name: report
            path: /tmp/report.txt
            archive:
              none: {}
            artifactGC:
              strategy: OnWorkflowDeletion
            s3:
              endpoint: storage.example.com
              bucket: reports
              key: "{{workflow.name}}/report.txt"
              accessKeySecret:
                name: report-credentials
                key: access-key
              secretKeySecret:
                name: report-credentials
                key: secret-key
      metrics:
        prometheus:
          - name: report_seconds
            help: Time taken to write a report.
            histogram:
              value: "{{duration}}"
              buckets: [0.5, 5, 60]
          - name: report_running_seconds
            help: Age of the report being written.
            gauge:
              value: "{{duration}}"
              realtime: true
