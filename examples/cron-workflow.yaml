# Text outside the Basic Multilingual Plane, such as an emoji, must arrive unchanged.
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata:
  name: morning-report
spec:
  schedules:
    - 30 7 * * MON-FRI
    - "@monthly"
  timezone: Europe/Lisbon
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 0
  successfulJobsHistoryLimit: 0
  stopStrategy:
    expression: cronworkflow.failed >= 3
  workflowMetadata:
    generateName: morning-report-
    labels:
      trigger: schedule
  workflowSpec:
    workflowTemplateRef:
      name: report
    arguments:
      parameters:
        - name: title
          value: Good morning 🌅
