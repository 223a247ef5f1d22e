# Seven shards as an Indexed Job. When it has completed, apply
# kubernetes-merge.yaml, whose Job gives the verdict:
#
#   kubectl apply -f kubernetes.yaml
#   kubectl wait --for=condition=complete --timeout=2h job/conform
#   kubectl apply -f kubernetes-merge.yaml
#   kubectl logs --follow --pod-running-timeout=10m job/conform-merge
#
# The image holds conform, the driver under test and its baselines. The claim
# conform-results is an empty ReadWriteMany volume.
apiVersion: batch/v1
kind: Job
metadata:
  name: conform
spec:
  completionMode: Indexed
  completions: 7 # the N of --shard auto/N
  parallelism: 7
  backoffLimit: 7
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: conform
          image: driver-under-test:latest
          command: [sh, -c]
          # Status 1 is a verdict, which the merge reports; a retry would not
          # change it. An evicted pod's successor resumes its shard.
          args:
            - >-
              conform run --tier full --baseline /baselines --shard auto/7
              --resume --output "/results/shard-$JOB_COMPLETION_INDEX"
              || test $? -eq 1
          resources:
            limits:
              nvidia.com/gpu: 1
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: conform-results}
