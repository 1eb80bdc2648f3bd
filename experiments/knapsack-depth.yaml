# Where the GPU stops paying: levels down to `depth` run on it, and deeper ones on one CPU core.
name: knapsack-depth
workload: knapsack
input: {generate: uncorrelated, items: 10000, maxWeight: 1000, capacity: 4000000}
measure: {samples: 2}
cases:
  - algorithm: [knapAlgo, knapAlgoOpt2]
    depth: [4, 5, 6, 7, 8, 9, 10, 11, 12]
  - algorithm: tiled
table:
  - title: Time to solve, by the deepest level on the GPU
    where: [knapAlgo, knapAlgoOpt2]
    rows: depth
    columns: algorithm
  - title: Each at its best depth
    rows: algorithm
    baseline: knapAlgo
    value: [depth, kernel, {vs knapAlgo: speedup}]
