# Few items, most of them heavier than any slice or tile. Name a file to use that instead.
name: knapsack-heavy
workload: knapsack
input: {generate: strong, items: 100, maxWeight: 1600000, capacity: 20000000}
measure: {samples: 6}
cases:
  - algorithm: [knapAlgo, knapAlgoOptSmallN, knapAlgoOpt2]
    depth: [5, 6, 7]
  - algorithm: tiled
table:
  title: Each at its best depth
  rows: algorithm
  baseline: knapAlgo
  value: [depth, kernel, {vs knapAlgo: speedup}]
