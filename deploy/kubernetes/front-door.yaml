apiVersion: apps/v1
kind: Deployment
metadata:
  name: front-door
spec:
  replicas: 2
  selector: {matchLabels: {app.kubernetes.io/name: front-door}}
  template:
    metadata: {labels: {app.kubernetes.io/name: front-door}}
    spec:
      containers:
        - name: sluice
          args: [serve, front-door]
          env:
            - {name: SLUICE_ADMISSION_URL, value: "http://admission:8080"}
            - {name: SLUICE_PROVISIONER_URL, value: "http://provisioner:8080"}
            - {name: SLUICE_REPORTER_URL, value: "http://reporter:8080"}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 640Mi}
          livenessProbe: {tcpSocket: {port: http}, failureThreshold: 6}
          readinessProbe: {tcpSocket: {port: http}, periodSeconds: 5}
---
apiVersion: v1
kind: Service
metadata:
  name: front-door
spec:
  selector: {app.kubernetes.io/name: front-door}
  ports:
    - {name: http, port: 8080, targetPort: http}
