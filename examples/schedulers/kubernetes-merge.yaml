# Merges the shards of kubernetes.yaml. This Job fails unless the gate passes.
apiVersion: batch/v1
kind: Job
metadata:
  name: conform-merge
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: merge
          image: driver-under-test:latest
          command: [sh, -c, "conform merge /results/shard-* --output /results/merged"]
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: conform-results}
