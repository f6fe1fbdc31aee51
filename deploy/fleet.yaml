# Sessions of eight players on Agones. docs/fleets.md has the steps.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: aboard
spec:
  replicas: 4
  template:
    spec:
      ports:
        - name: default
          portPolicy: Dynamic
          containerPort: 4433
          protocol: UDP
      # The server reports once a second, for as long as it ticks.
      health:
        initialDelaySeconds: 30
        periodSeconds: 5
        failureThreshold: 3
      template:
        spec:
          securityContext:
            fsGroup: 65532
          containers:
            - name: aboard
              image: aboard-server:latest # Where you have pushed it.
              args: [--agones, --identity, /identity/identity, --max-players, "8", --save, /saves/session.save]
              resources:
                requests: { cpu: 100m, memory: 64Mi }
                limits: { memory: 512Mi }
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
              env:
                # A pod sees all of its node's cores, and would start a thread for each.
                - { name: RAYON_NUM_THREADS, value: "1" }
                - name: SESSION
                  valueFrom: { fieldRef: { fieldPath: metadata.name } }
              volumeMounts:
                - { name: identity, mountPath: /identity, readOnly: true }
                - { name: saves, mountPath: /saves, subPathExpr: $(SESSION) }
          volumes:
            - name: identity
              secret: { secretName: aboard-identity, defaultMode: 0440 }
            # Each session has a folder of its own there, which outlasts its pod.
            - name: saves
              persistentVolumeClaim: { claimName: aboard-saves }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: aboard-saves
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: { storage: 1Gi }
