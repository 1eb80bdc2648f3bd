# What trimming and the halo's width do for `tiled`. A rate counts each computed cell once.
name: knapsack-tiled
workload: knapsack
input: {generate: uncorrelated, items: 10000, maxWeight: 1000, capacity: 4000000}
measure: {samples: 10}
cases:
  - algorithm: tiled
    trim: [true, false]
    halo: [4k, 8k, 12k, 16k]
table:
  rows: [trim, halo]
  value:
    - kernel
    - {root ms: section.rootFill}
    - {root G cells/s: sectionRate.rootFill}
    - {all levels ms: section.fill}
    - {all levels G cells/s: sectionRate.fill}
