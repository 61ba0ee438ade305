# Starts the report template for each matching event, with a title from its payload.
apiVersion: argoproj.io/v1alpha1
kind: WorkflowEventBinding
metadata:
  name: report-on-request
spec:
  event:
    selector: discriminator == "report" && payload.title != ""
  submit:
    workflowTemplateRef:
      name: report
    metadata:
      generateName: requested-report-
    arguments:
      parameters:
        - name: title
          valueFrom:
            event: payload.title
