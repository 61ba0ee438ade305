apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: workflow-instance-id
spec:
  policyName: workflow-instance-id
  validationActions: [Deny]
