# The four services answer only Sluice's own pods, and a namespace that is labelled for scraping their metrics.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: services
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [admission, provisioner, scheduler, reporter]}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {matchLabels: {app.kubernetes.io/part-of: sluice}}
        - namespaceSelector: {matchLabels: {sluice-metrics: allowed}}
      ports:
        - {port: http}
