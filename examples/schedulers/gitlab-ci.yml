# Seven parallel jobs on runners that have the device, and one job that gives
# the verdict. conform is on the runners' PATH.
conform:
  tags: [gpu]
  parallel: 7
  script:
    - conform run --tier full --baseline ci/baselines --shard auto --output "shards/$CI_NODE_INDEX"
  # Status 1 is a verdict, which the merge reports.
  allow_failure:
    exit_codes: 1
  artifacts:
    when: always
    paths: [shards/*/record.jsonl, shards/*/repro]

conform-gate:
  tags: [gpu]
  needs: [conform]
  script:
    - conform merge shards/* --output results
  artifacts:
    when: always
    paths: [results]
    reports:
      junit: results/junit.xml
