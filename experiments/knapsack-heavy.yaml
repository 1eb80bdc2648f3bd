# Few items, most of them heavier than any slice or tile. Name a file to use that instead.
name: knapsack-heavy
workload: knapsack
input: {generate: strong, items: 100, maxWeight: 1600000, capacity: 20000000}
measure: {samples: 3}
cases:
  - algorithm: knapAlgo
    depth: [4, 5, 6, 7]
  - algorithm: [knapAlgoOptSmallN, knapAlgoOpt2, tiled]
table:
  rows: algorithm
  baseline: knapAlgo
  value: [depth, kernel, {vs knapAlgo: speedup}]
