# Seven matrix jobs on runners that have the device, and one job that gives the
# verdict. conform is on the runners' PATH.
name: conform
on: [push, pull_request]

jobs:
  shard:
    runs-on: [self-hosted]
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4, 5, 6, 7]
    steps:
      - uses: actions/checkout@v4
      - run: >-
          conform run --tier full --baseline ci/baselines
          --shard ${{ matrix.shard }}/${{ strategy.job-total }} --output shard
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: |
            shard/record.jsonl
            shard/repro
          overwrite: true

  gate:
    needs: shard
    # Without this, a failed shard would skip the gate, which counts as passing.
    if: always()
    runs-on: [self-hosted]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: conform merge shards/* --output results
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: conform-results
          path: results
          overwrite: true
