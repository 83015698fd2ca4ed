# Merged into the four services and the front door.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: any
spec:
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/part-of: sluice}}
          matchLabelKeys: [app.kubernetes.io/name]
      containers:
        - name: sluice
          image: sluice
          ports:
            - {name: http, containerPort: 8080}
          env:
            - {name: QUARKUS_HTTP_HOST, value: 0.0.0.0}
            - {name: QUARKUS_HTTP_PORT, value: "8080"}
          # Requests still arrive for a moment after a pod is told to go, and GitHub sends no webhook twice.
          lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
